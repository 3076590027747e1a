/* Maps. What the host does to a view shows in its bytes when it is mapped, and again when it is given back. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>

enum { CL_MAP_READ = 1 };

typedef struct view {
    handle memory;
    block bytes;
    cl_flags flags;
    unsigned long map;
    struct view *next;
} view;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static view *views;

static void send_map(line *call, cl_uint blocking, cl_flags flags) {
    put(call, "blocking", blocking);
    put(call, "flags", flags);
    send_line(call);
}

static cl_int end_map(line *call, cl_int status, const handle *event, cl_uint blocking, view mapped) {
    view *kept = status == 0 ? malloc(sizeof *kept) : NULL;
    if (kept) {
        pthread_mutex_lock(&mutex);
        *kept = mapped;
        kept->map = call->number;
        kept->next = views;
        views = kept;
        pthread_mutex_unlock(&mutex);
    }
    return end_reading(call, status, event, blocking && mapped.flags & CL_MAP_READ ? mapped.bytes : (block){0});
}

static void put_view(line *call, handle memory, const void *start) {
    pthread_mutex_lock(&mutex);
    view **link = &views;
    while (*link && ((*link)->memory != memory || (*link)->bytes.start != start))
        link = &(*link)->next;
    view *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&mutex);
    if (found) {
        put(call, "map", found->map);
        if (found->flags != CL_MAP_READ)
            put_block(call, "data", found->bytes);
    }
    free(found);
}

static void *clEnqueueMapBuffer(handle queue, handle buffer, cl_uint blocking, cl_flags flags, size_t offset,
                                size_t size, EVENTS, cl_int *status) {
    BEGIN_COMMAND("map");
    put_handle(&call, "from", buffer);
    put(&call, "from_at", offset);
    put(&call, "size", size);
    send_map(&call, blocking, flags);
    cl_int own = 0;
    void *start = NEXT(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, PASS_EVENTS, &own);
    *(status ?: &own) = end_map(&call, own, event, blocking, (view){buffer, {start, size, 1, 1, 0, 0}, .flags = flags});
    return start;
}

static void *clEnqueueMapImage(handle queue, handle image, cl_uint blocking, cl_flags flags, const size_t *origin,
                               const size_t *region, size_t *row, size_t *slice, EVENTS, cl_int *status) {
    BEGIN_COMMAND("map");
    put_handle(&call, "from", image);
    put_sizes(&call, "from_at", 3, origin);
    put_sizes(&call, "size", 3, region);
    send_map(&call, blocking, flags);
    cl_int own = 0;
    void *start = NEXT(clEnqueueMapImage)(queue, image, blocking, flags, origin, region, row, slice, PASS_EVENTS, &own);
    block pixels = own == 0 ? image_block(image, start, region, row ? *row : 0, slice ? *slice : 0) : (block){0};
    *(status ?: &own) = end_map(&call, own, event, blocking, (view){image, pixels, .flags = flags});
    return start;
}

static cl_int clEnqueueSVMMap(handle queue, cl_uint blocking, cl_flags flags, void *start, size_t size, EVENTS) {
    BEGIN_COMMAND("map");
    put_shared(&call, "from", "from_at", start);
    put(&call, "size", size);
    send_map(&call, blocking, flags);
    cl_int status = NEXT(clEnqueueSVMMap)(queue, blocking, flags, start, size, PASS_EVENTS);
    return end_map(&call, status, event, blocking, (view){NULL, {start, size, 1, 1, 0, 0}, .flags = flags});
}

static cl_int clEnqueueUnmapMemObject(handle queue, handle memory, void *start, EVENTS) {
    BEGIN_COMMAND("unmap");
    put_view(&call, memory, start);
    return PASS_COMMAND(clEnqueueUnmapMemObject, queue, memory, start);
}

static cl_int clEnqueueSVMUnmap(handle queue, void *start, EVENTS) {
    BEGIN_COMMAND("unmap");
    put_view(&call, NULL, start);
    return PASS_COMMAND(clEnqueueSVMUnmap, queue, start);
}

void hook_maps(function *table) {
    HOOK(clEnqueueMapBuffer);
    HOOK(clEnqueueMapImage);
    HOOK(clEnqueueSVMMap);
    HOOK(clEnqueueUnmapMemObject);
    HOOK(clEnqueueSVMUnmap);
}
