/* Queues, events, and the calls that order commands. */
#include "layer.h"

#include <stdlib.h>

enum {
    CL_DEVICE_NAME = 0x102B,
    CL_DEVICE_PARENT_DEVICE = 0x1042,
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
};

static void put_device(line *call, handle device) {
    char name[1024] = "";
    handle parent = NULL;
    ASK(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name - 1, name);
    ASK(clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent);
    put_handle(call, "device", device);
    put_handle(call, "parent", parent);
    put_text(call, "name", name);
}

static handle clCreateCommandQueue(handle context, handle device, cl_flags flags, cl_int *status) {
    line call;
    begin(&call, "queue", __func__);
    put_device(&call, device);
    put(&call, "flags", flags);
    return PASS_CREATION(clCreateCommandQueue, context, device, flags);
}

static handle clCreateCommandQueueWithProperties(handle context, handle device, const cl_flags *properties,
                                                 cl_int *status) {
    line call;
    begin(&call, "queue", __func__);
    put_device(&call, device);
    for (const cl_flags *pair = properties; pair && *pair; pair += 2)
        if (*pair == CL_QUEUE_PROPERTIES)
            put(&call, "flags", pair[1]);
    return PASS_CREATION(clCreateCommandQueueWithProperties, context, device, properties);
}

static cl_int clFlush(handle queue) {
    line call;
    begin_command(&call, "flush", __func__, queue, 0, NULL);
    return PASS(clFlush, queue);
}

static cl_int clFinish(handle queue) {
    line call;
    begin_command(&call, "finish", __func__, queue, 0, NULL);
    return PASS(clFinish, queue);
}

static cl_int clWaitForEvents(cl_uint count, const handle *events) {
    line call;
    begin(&call, "wait", __func__);
    put_handles(&call, "after", count, events);
    return PASS(clWaitForEvents, count, events);
}

/* A program that learns in another way of a command's end has as good as waited for it. */
static void note_completion(const char *name, handle event) {
    line call;
    begin(&call, "wait", name);
    put_handle(&call, "after", event);
    send_line(&call);
    end_command(&call, 0, NULL);
}

static cl_int clGetEventInfo(handle event, cl_uint what, size_t size, void *value, size_t *needed) {
    cl_int status = NEXT(clGetEventInfo)(event, what, size, value, needed);
    if (status == 0 && what == CL_EVENT_COMMAND_EXECUTION_STATUS && value && *(cl_int *)value == 0)
        note_completion(__func__, event);
    return status;
}

typedef void (*event_callback)(handle, cl_int, void *);

typedef struct {
    event_callback callback;
    void *data;
} listener;

static void call_listener(handle event, cl_int state, void *kept) {
    listener own = *(listener *)kept;
    free(kept);
    if (state == 0)
        note_completion("clSetEventCallback", event);
    own.callback(event, state, own.data);
}

static cl_int clSetEventCallback(handle event, cl_int state, event_callback callback, void *data) {
    listener *kept = callback && state == 0 ? malloc(sizeof *kept) : NULL;
    if (!kept)
        return NEXT(clSetEventCallback)(event, state, callback, data);
    *kept = (listener){callback, data};
    cl_int status = NEXT(clSetEventCallback)(event, state, call_listener, kept);
    if (status != 0)
        free(kept);
    return status;
}

static handle clCreateUserEvent(handle context, cl_int *status) {
    line call;
    begin(&call, "user-event", __func__);
    return PASS_CREATION(clCreateUserEvent, context);
}

static cl_int clSetUserEventStatus(handle event, cl_int state) {
    line call;
    begin(&call, "signal", __func__);
    put_handle(&call, "of", event);
    put(&call, "failure", -(cl_uint)state);
    return PASS(clSetUserEventStatus, event, state);
}

static cl_int clEnqueueMarkerWithWaitList(handle queue, EVENTS) {
    BEGIN_COMMAND("marker");
    return PASS_COMMAND(clEnqueueMarkerWithWaitList, queue);
}

static cl_int clEnqueueBarrierWithWaitList(handle queue, EVENTS) {
    BEGIN_COMMAND("barrier");
    return PASS_COMMAND(clEnqueueBarrierWithWaitList, queue);
}

static cl_int clEnqueueMarker(handle queue, handle *event) {
    line call;
    begin_command(&call, "marker", __func__, queue, 0, NULL);
    send_line(&call);
    return end_command(&call, NEXT(clEnqueueMarker)(queue, event), event);
}

static cl_int clEnqueueBarrier(handle queue) {
    line call;
    begin_command(&call, "barrier", __func__, queue, 0, NULL);
    return PASS(clEnqueueBarrier, queue);
}

static cl_int clEnqueueWaitForEvents(handle queue, cl_uint waits, const handle *after) {
    BEGIN_COMMAND("barrier");
    return PASS(clEnqueueWaitForEvents, queue, waits, after);
}

void hook_queues(function *table) {
    HOOK(clCreateCommandQueue);
    HOOK(clCreateCommandQueueWithProperties);
    HOOK(clFlush);
    HOOK(clFinish);
    HOOK(clWaitForEvents);
    HOOK(clGetEventInfo);
    HOOK(clSetEventCallback);
    HOOK(clCreateUserEvent);
    HOOK(clSetUserEventStatus);
    HOOK(clEnqueueMarkerWithWaitList);
    HOOK(clEnqueueBarrierWithWaitList);
    HOOK(clEnqueueMarker);
    HOOK(clEnqueueBarrier);
    HOOK(clEnqueueWaitForEvents);
}
