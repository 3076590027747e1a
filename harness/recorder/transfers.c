/* Reads, writes, copies and fills. A side of a transfer that has no handle is the host's memory. */
#include "layer.h"

static void put_run(line *call, bool is_source, handle memory, size_t offset) {
    put_handle(call, is_source ? "from" : "to", memory);
    put(call, is_source ? "from_at" : "to_at", offset);
}

static void put_corner(line *call, bool is_source, handle memory, const size_t *origin) {
    put_handle(call, is_source ? "from" : "to", memory);
    put_sizes(call, is_source ? "from_at" : "to_at", 3, origin);
}

static void put_rectangle(line *call, bool is_source, handle buffer, const size_t *origin, size_t row, size_t slice) {
    put_corner(call, is_source, buffer, origin);
    put_sizes(call, is_source ? "from_pitch" : "to_pitch", 2, (size_t[]){row, slice});
}

static block run_block(const void *start, size_t size) { return (block){start, size, 1, 1, 0, 0}; }

static block rectangle_block(const void *host, const size_t *origin, const size_t *region, size_t row, size_t slice) {
    if (!host || !origin || !region)
        return (block){0};
    row = row ? row : region[0];
    slice = slice ? slice : row * region[1];
    const char *start = (const char *)host + origin[2] * slice + origin[1] * row + origin[0];
    return (block){start, region[0], region[1], region[2], row, slice};
}

/* Where the host's side lies shows whether a write takes what an unfinished read is to bring. */
static void put_host(line *call, cl_uint blocking, block host) {
    put(call, "blocking", blocking);
    put_handle(call, "host", host.start);
    put(call, "host", host.slices > 1 && host.slice_pitch ? host.slices * host.slice_pitch
                                                          : host.slices * host.rows * (host.row_pitch ?: host.width));
}

#define PASS_READ(name, ...)                                                                                           \
    (put_host(&call, blocking, host), send_line(&call),                                                                \
     end_reading(&call, NEXT(name)(__VA_ARGS__, PASS_EVENTS), event, blocking ? host : (block){0}))
#define PASS_WRITE(name, ...)                                                                                          \
    (put_host(&call, blocking, host), put_block(&call, "data", host), PASS_COMMAND(name, __VA_ARGS__))

static cl_int clEnqueueReadBuffer(handle queue, handle buffer, cl_uint blocking, size_t offset, size_t size, void *to,
                                  EVENTS) {
    BEGIN_COMMAND("transfer");
    put_run(&call, true, buffer, offset);
    put(&call, "size", size);
    block host = run_block(to, size);
    return PASS_READ(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, to);
}

static cl_int clEnqueueWriteBuffer(handle queue, handle buffer, cl_uint blocking, size_t offset, size_t size,
                                   const void *from, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_run(&call, false, buffer, offset);
    put(&call, "size", size);
    block host = run_block(from, size);
    return PASS_WRITE(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, from);
}

static cl_int clEnqueueCopyBuffer(handle queue, handle from, handle to, size_t from_at, size_t to_at, size_t size,
                                  EVENTS) {
    BEGIN_COMMAND("transfer");
    put_run(&call, true, from, from_at);
    put_run(&call, false, to, to_at);
    put(&call, "size", size);
    return PASS_COMMAND(clEnqueueCopyBuffer, queue, from, to, from_at, to_at, size);
}

static cl_int clEnqueueReadBufferRect(handle queue, handle buffer, cl_uint blocking, const size_t *origin,
                                      const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                      size_t host_row, size_t host_slice, void *to, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_rectangle(&call, true, buffer, origin, row, slice);
    put_sizes(&call, "size", 3, region);
    block host = rectangle_block(to, host_origin, region, host_row, host_slice);
    return PASS_READ(clEnqueueReadBufferRect, queue, buffer, blocking, origin, host_origin, region, row, slice,
                     host_row, host_slice, to);
}

static cl_int clEnqueueWriteBufferRect(handle queue, handle buffer, cl_uint blocking, const size_t *origin,
                                       const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                       size_t host_row, size_t host_slice, const void *from, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_rectangle(&call, false, buffer, origin, row, slice);
    put_sizes(&call, "size", 3, region);
    block host = rectangle_block(from, host_origin, region, host_row, host_slice);
    return PASS_WRITE(clEnqueueWriteBufferRect, queue, buffer, blocking, origin, host_origin, region, row, slice,
                      host_row, host_slice, from);
}

static cl_int clEnqueueCopyBufferRect(handle queue, handle from, handle to, const size_t *from_at, const size_t *to_at,
                                      const size_t *region, size_t from_row, size_t from_slice, size_t to_row,
                                      size_t to_slice, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_rectangle(&call, true, from, from_at, from_row, from_slice);
    put_rectangle(&call, false, to, to_at, to_row, to_slice);
    put_sizes(&call, "size", 3, region);
    return PASS_COMMAND(clEnqueueCopyBufferRect, queue, from, to, from_at, to_at, region, from_row, from_slice, to_row,
                        to_slice);
}

static cl_int clEnqueueReadImage(handle queue, handle image, cl_uint blocking, const size_t *origin,
                                 const size_t *region, size_t row, size_t slice, void *to, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_corner(&call, true, image, origin);
    put_sizes(&call, "size", 3, region);
    block host = image_block(image, to, region, row, slice);
    return PASS_READ(clEnqueueReadImage, queue, image, blocking, origin, region, row, slice, to);
}

static cl_int clEnqueueWriteImage(handle queue, handle image, cl_uint blocking, const size_t *origin,
                                  const size_t *region, size_t row, size_t slice, const void *from, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_corner(&call, false, image, origin);
    put_sizes(&call, "size", 3, region);
    block host = image_block(image, from, region, row, slice);
    return PASS_WRITE(clEnqueueWriteImage, queue, image, blocking, origin, region, row, slice, from);
}

static cl_int clEnqueueCopyImage(handle queue, handle from, handle to, const size_t *from_at, const size_t *to_at,
                                 const size_t *region, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_corner(&call, true, from, from_at);
    put_corner(&call, false, to, to_at);
    put_sizes(&call, "size", 3, region);
    return PASS_COMMAND(clEnqueueCopyImage, queue, from, to, from_at, to_at, region);
}

static cl_int clEnqueueCopyImageToBuffer(handle queue, handle image, handle buffer, const size_t *origin,
                                         const size_t *region, size_t offset, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_corner(&call, true, image, origin);
    put_run(&call, false, buffer, offset);
    put_sizes(&call, "size", 3, region);
    return PASS_COMMAND(clEnqueueCopyImageToBuffer, queue, image, buffer, origin, region, offset);
}

static cl_int clEnqueueCopyBufferToImage(handle queue, handle buffer, handle image, size_t offset, const size_t *origin,
                                         const size_t *region, EVENTS) {
    BEGIN_COMMAND("transfer");
    put_run(&call, true, buffer, offset);
    put_corner(&call, false, image, origin);
    put_sizes(&call, "size", 3, region);
    return PASS_COMMAND(clEnqueueCopyBufferToImage, queue, buffer, image, offset, origin, region);
}

static cl_int clEnqueueSVMMemcpy(handle queue, cl_uint blocking, void *to, const void *from, size_t size, EVENTS) {
    BEGIN_COMMAND("transfer");
    bool reads = put_shared(&call, "from", "from_at", from), writes = put_shared(&call, "to", "to_at", to);
    put(&call, "size", size);
    block host = run_block(reads ? to : from, size);
    if (!reads)
        return PASS_WRITE(clEnqueueSVMMemcpy, queue, blocking, to, from, size);
    if (!writes)
        return PASS_READ(clEnqueueSVMMemcpy, queue, blocking, to, from, size);
    put(&call, "blocking", blocking);
    return PASS_COMMAND(clEnqueueSVMMemcpy, queue, blocking, to, from, size);
}

static cl_int clEnqueueFillBuffer(handle queue, handle buffer, const void *pattern, size_t pattern_size, size_t offset,
                                  size_t size, EVENTS) {
    BEGIN_COMMAND("fill");
    put_run(&call, false, buffer, offset);
    put(&call, "size", size);
    put_bytes(&call, "data", pattern, pattern_size);
    return PASS_COMMAND(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size);
}

static cl_int clEnqueueFillImage(handle queue, handle image, const void *colour, const size_t *origin,
                                 const size_t *region, EVENTS) {
    BEGIN_COMMAND("fill");
    put_corner(&call, false, image, origin);
    put_sizes(&call, "size", 3, region);
    put_bytes(&call, "data", colour, 4 * sizeof(cl_uint));
    return PASS_COMMAND(clEnqueueFillImage, queue, image, colour, origin, region);
}

static cl_int clEnqueueSVMMemFill(handle queue, void *to, const void *pattern, size_t pattern_size, size_t size,
                                  EVENTS) {
    BEGIN_COMMAND("fill");
    put_shared(&call, "to", "to_at", to);
    put(&call, "size", size);
    put_bytes(&call, "data", pattern, pattern_size);
    return PASS_COMMAND(clEnqueueSVMMemFill, queue, to, pattern, pattern_size, size);
}

static cl_int clEnqueueMigrateMemObjects(handle queue, cl_uint count, const handle *objects, cl_flags flags, EVENTS) {
    BEGIN_COMMAND("migrate");
    put_handles(&call, "of", count, objects);
    put(&call, "flags", flags);
    return PASS_COMMAND(clEnqueueMigrateMemObjects, queue, count, objects, flags);
}

/* These two change no value, so only their place among the events is kept. */

static cl_int clEnqueueSVMMigrateMem(handle queue, cl_uint count, const void **starts, const size_t *sizes,
                                     cl_flags flags, EVENTS) {
    BEGIN_COMMAND("marker");
    return PASS_COMMAND(clEnqueueSVMMigrateMem, queue, count, starts, sizes, flags);
}

static cl_int clEnqueueSVMFree(handle queue, cl_uint count, void **starts, function callback, void *data, EVENTS) {
    BEGIN_COMMAND("marker");
    for (cl_uint i = 0; starts && !callback && i < count; i++)
        forget_shared(starts[i]);
    return PASS_COMMAND(clEnqueueSVMFree, queue, count, starts, callback, data);
}

void hook_transfers(function *table) {
    HOOK(clEnqueueReadBuffer);
    HOOK(clEnqueueWriteBuffer);
    HOOK(clEnqueueCopyBuffer);
    HOOK(clEnqueueReadBufferRect);
    HOOK(clEnqueueWriteBufferRect);
    HOOK(clEnqueueCopyBufferRect);
    HOOK(clEnqueueReadImage);
    HOOK(clEnqueueWriteImage);
    HOOK(clEnqueueCopyImage);
    HOOK(clEnqueueCopyImageToBuffer);
    HOOK(clEnqueueCopyBufferToImage);
    HOOK(clEnqueueSVMMemcpy);
    HOOK(clEnqueueFillBuffer);
    HOOK(clEnqueueFillImage);
    HOOK(clEnqueueSVMMemFill);
    HOOK(clEnqueueMigrateMemObjects);
    HOOK(clEnqueueSVMMigrateMem);
    HOOK(clEnqueueSVMFree);
}
