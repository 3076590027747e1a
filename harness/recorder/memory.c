/* Making buffers, images, samplers and shared virtual memory. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    HOST_POINTER_FLAGS = 1 << 3 | 1 << 5,
    CL_MEM_OBJECT_IMAGE2D = 0x10F1,
    CL_MEM_OBJECT_IMAGE3D = 0x10F2,
    CL_MEM_OBJECT_IMAGE2D_ARRAY = 0x10F3,
    CL_MEM_OBJECT_IMAGE1D_ARRAY = 0x10F5,
    CL_MEM_TYPE = 0x1100,
    CL_IMAGE_ELEMENT_SIZE = 0x1111,
    CL_SAMPLER_NORMALIZED_COORDS = 0x1152,
    CL_SAMPLER_ADDRESSING_MODE = 0x1153,
    CL_SAMPLER_FILTER_MODE = 0x1154,
};

typedef struct {
    cl_uint kind;
    size_t width, height, depth, layers, row_pitch, slice_pitch;
    cl_uint levels, samples;
    handle parent;
} image_description;

typedef struct shared {
    const char *start;
    size_t size;
    struct shared *next;
} shared;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static shared *all_shared;

bool put_shared(line *call, const char *key, const char *at, const void *address) {
    pthread_mutex_lock(&mutex);
    const shared *it = all_shared;
    while (it && (uintptr_t)address - (uintptr_t)it->start >= it->size)
        it = it->next;
    if (it) {
        put_handle(call, key, it->start);
        put(call, at, (uintptr_t)address - (uintptr_t)it->start);
    }
    pthread_mutex_unlock(&mutex);
    return it != NULL;
}

void forget_shared(const void *start) {
    pthread_mutex_lock(&mutex);
    shared **link = &all_shared;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    shared *gone = *link;
    if (gone)
        *link = gone->next;
    pthread_mutex_unlock(&mutex);
    free(gone);
}

static void *clSVMAlloc(handle context, cl_flags flags, size_t size, cl_uint alignment) {
    enum { CL_MEM_OBJECT_ALLOCATION_FAILURE = -4 };
    line call;
    begin(&call, "shared", __func__);
    put(&call, "flags", flags);
    put(&call, "size", size);
    put(&call, "alignment", alignment);
    send_line(&call);
    void *start = NEXT(clSVMAlloc)(context, flags, size, alignment);
    shared *it = start ? malloc(sizeof *it) : NULL;
    if (it) {
        spend_memory(size);
        pthread_mutex_lock(&mutex);
        *it = (shared){start, size, all_shared};
        all_shared = it;
        pthread_mutex_unlock(&mutex);
    }
    begin_creation(&call, start, start ? 0 : CL_MEM_OBJECT_ALLOCATION_FAILURE, NULL);
    send_line(&call);
    return start;
}

static void clSVMFree(handle context, void *start) {
    forget_shared(start);
    NEXT(clSVMFree)(context, start);
}

static void begin_buffer(line *call, const char *name, cl_flags flags, size_t size, const void *host) {
    begin(call, "buffer", name);
    put(call, "flags", flags);
    put(call, "size", size);
    if (flags & HOST_POINTER_FLAGS) {
        put_shared(call, "over", "over_at", host);
        put_bytes(call, "data", host, size);
    }
}

/* A replay makes all its memory at the start, so what the program releases still counts. */
static handle counted(handle made, size_t size) {
    if (made)
        spend_memory(size);
    return made;
}

static handle clCreateBuffer(handle context, cl_flags flags, size_t size, void *host, cl_int *status) {
    line call;
    begin_buffer(&call, __func__, flags, size, host);
    return counted(PASS_CREATION(clCreateBuffer, context, flags, size, host), size);
}

static handle clCreateBufferWithProperties(handle context, const cl_flags *properties, cl_flags flags, size_t size,
                                           void *host, cl_int *status) {
    line call;
    begin_buffer(&call, __func__, flags, size, host);
    put(&call, "property", properties ? *properties : 0);
    return counted(PASS_CREATION(clCreateBufferWithProperties, context, properties, flags, size, host), size);
}

static handle clCreateSubBuffer(handle parent, cl_flags flags, cl_uint kind, const size_t *region, cl_int *status) {
    line call;
    begin(&call, "buffer", __func__);
    put(&call, "flags", flags);
    put_handle(&call, "parent", parent);
    put(&call, "offset", region ? region[0] : 0);
    put(&call, "size", region ? region[1] : 0);
    return PASS_CREATION(clCreateSubBuffer, parent, flags, kind, region);
}

block image_block(handle image, const void *start, const size_t *region, size_t row_pitch, size_t slice_pitch) {
    size_t pixel = 0;
    cl_uint kind = 0;
    if (!region || ASK(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel) != 0)
        return (block){0};
    ASK(clGetMemObjectInfo, image, CL_MEM_TYPE, sizeof kind, &kind);
    if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch)
        row_pitch = slice_pitch;
    return (block){start, pixel * region[0], region[1], region[2], row_pitch, slice_pitch};
}

static void image_region(const image_description *it, size_t *region) {
    bool is_deep = it->kind == CL_MEM_OBJECT_IMAGE3D || it->kind == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool is_tall = is_deep || it->kind == CL_MEM_OBJECT_IMAGE2D;
    region[0] = it->width;
    region[1] = it->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY ? it->layers : is_tall ? it->height : 1;
    region[2] = it->kind == CL_MEM_OBJECT_IMAGE3D ? it->depth : is_deep ? it->layers : 1;
}

static void send_image(line *call, const char *name, cl_flags flags, const cl_uint *format,
                       const image_description *it, cl_flags property) {
    begin(call, "image", name);
    put(call, "flags", flags);
    put(call, "property", property);
    if (format && it) {
        size_t region[3];
        image_region(it, region);
        put(call, "kind", it->kind);
        put(call, "order", format[0]);
        put(call, "channel", format[1]);
        put(call, "levels", it->levels);
        put_handle(call, "parent", it->parent);
        put_sizes(call, "size", 3, region);
    }
    send_line(call);
}

/* The pixels come with the answer, since only the driver knows the size of every format's. */
static handle end_image(line *call, handle made, cl_int own, cl_int *status, const image_description *it,
                        const void *host) {
    begin_creation(call, made, own, status);
    if (made) {
        size_t region[3];
        image_region(it, region);
        block pixels = image_block(made, host, region, it->row_pitch, it->slice_pitch);
        put_block(call, "data", pixels);
        spend_memory(pixels.width * pixels.rows * pixels.slices);
    }
    send_line(call);
    return made;
}

static handle clCreateImage(handle context, cl_flags flags, const cl_uint *format, const image_description *it,
                            void *host, cl_int *status) {
    line call;
    cl_int own = 0;
    send_image(&call, __func__, flags, format, it, 0);
    handle made = NEXT(clCreateImage)(context, flags, format, it, host, &own);
    return end_image(&call, made, own, status, it, host);
}

static handle clCreateImageWithProperties(handle context, const cl_flags *properties, cl_flags flags,
                                          const cl_uint *format, const image_description *it, void *host,
                                          cl_int *status) {
    line call;
    cl_int own = 0;
    send_image(&call, __func__, flags, format, it, properties ? *properties : 0);
    handle made = NEXT(clCreateImageWithProperties)(context, properties, flags, format, it, host, &own);
    return end_image(&call, made, own, status, it, host);
}

static handle clCreateImage2D(handle context, cl_flags flags, const cl_uint *format, size_t width, size_t height,
                              size_t row_pitch, void *host, cl_int *status) {
    const image_description it = {CL_MEM_OBJECT_IMAGE2D, width, height, .row_pitch = row_pitch};
    line call;
    cl_int own = 0;
    send_image(&call, __func__, flags, format, &it, 0);
    handle made = NEXT(clCreateImage2D)(context, flags, format, width, height, row_pitch, host, &own);
    return end_image(&call, made, own, status, &it, host);
}

static handle clCreateImage3D(handle context, cl_flags flags, const cl_uint *format, size_t width, size_t height,
                              size_t depth, size_t row_pitch, size_t slice_pitch, void *host, cl_int *status) {
    const image_description it = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, .row_pitch = row_pitch,
                                  .slice_pitch = slice_pitch};
    line call;
    cl_int own = 0;
    send_image(&call, __func__, flags, format, &it, 0);
    handle made =
        NEXT(clCreateImage3D)(context, flags, format, width, height, depth, row_pitch, slice_pitch, host, &own);
    return end_image(&call, made, own, status, &it, host);
}

static handle clCreateSampler(handle context, cl_uint normalized, cl_uint addressing, cl_uint filter, cl_int *status) {
    line call;
    begin(&call, "sampler", __func__);
    put(&call, "unnormalized", !normalized);
    put(&call, "addressing", addressing);
    put(&call, "filter", filter);
    return PASS_CREATION(clCreateSampler, context, normalized, addressing, filter);
}

static handle clCreateSamplerWithProperties(handle context, const cl_flags *properties, cl_int *status) {
    line call;
    begin(&call, "sampler", __func__);
    for (const cl_flags *pair = properties; pair && *pair; pair += 2) {
        if (*pair == CL_SAMPLER_NORMALIZED_COORDS)
            put(&call, "unnormalized", !pair[1]);
        else if (*pair == CL_SAMPLER_ADDRESSING_MODE)
            put(&call, "addressing", pair[1]);
        else if (*pair == CL_SAMPLER_FILTER_MODE)
            put(&call, "filter", pair[1]);
        else
            put(&call, "property", *pair);
    }
    return PASS_CREATION(clCreateSamplerWithProperties, context, properties);
}

void hook_memory(function *table) {
    HOOK(clSVMAlloc);
    HOOK(clSVMFree);
    HOOK(clCreateBuffer);
    HOOK(clCreateBufferWithProperties);
    HOOK(clCreateSubBuffer);
    HOOK(clCreateImage);
    HOOK(clCreateImageWithProperties);
    HOOK(clCreateImage2D);
    HOOK(clCreateImage3D);
    HOOK(clCreateSampler);
    HOOK(clCreateSamplerWithProperties);
}
