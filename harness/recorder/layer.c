/* A loader layer that records a program's OpenCL work. docs/capture.md says what becomes of it.
 *
 * It adds no command and no wait of its own, and holds no reference to the program's objects. */
#include "layer.h"

#include <string.h>

enum { CL_INVALID_VALUE = -30, CL_LAYER_API_VERSION = 0x4240, CL_LAYER_API_VERSION_100 = 100 };

const function *driver;

void begin_command(line *call, const char *kind, const char *name, handle queue, cl_uint waits, const handle *after) {
    spend_command();
    begin(call, kind, name);
    put_handle(call, "queue", queue);
    put_handles(call, "after", waits, after);
}

cl_int end_reading(line *call, cl_int status, const handle *event, block seen) {
    begin_answer(call, status);
    if (status == 0) {
        put_handles(call, "event", 1, event);
        put_block(call, "seen", seen);
    }
    send_line(call);
    return status;
}

cl_int end_command(line *call, cl_int status, const handle *event) {
    return end_reading(call, status, event, (block){0});
}

void begin_creation(line *call, handle made, cl_int status, cl_int *wanted) {
    if (wanted)
        *wanted = status;
    begin_answer(call, status);
    put_handle(call, "made", made);
}

#pragma GCC visibility push(default)

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *needed) {
    const cl_uint version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (needed)
        *needed = sizeof version;
    return 0;
}

/* The loader fills the table's empty places with the driver's functions. */
cl_int clInitLayer(cl_uint entries, const function *next, cl_uint *own_entries, const function **own) {
    static function table[SLOTS];
    /* With a second loader in the process, `driver` would lead one's calls into the other. */
    if (driver || entries < SLOTS)
        return CL_INVALID_VALUE;
    driver = next;
    hook_memory(table);
    hook_programs(table);
    hook_queues(table);
    hook_transfers(table);
    hook_maps(table);
    hook_unsupported(table);
    open_log();
    *own_entries = SLOTS;
    *own = table;
    return 0;
}
