/* Calls that no step can make. They are recorded by name, so that the suite can say what it lacks. */
#include "layer.h"

/* Objects of OpenGL and EGL have to be acquired before any use, so their making needs no record. */
#define ACQUIRE(name)                                                                                                  \
    static cl_int name(handle queue, cl_uint count, const handle *objects, EVENTS) {                                   \
        BEGIN_COMMAND("unsupported");                                                                                  \
        return PASS_COMMAND(name, queue, count, objects);                                                              \
    }

ACQUIRE(clEnqueueAcquireGLObjects)
ACQUIRE(clEnqueueAcquireEGLObjectsKHR)

static cl_int clEnqueueNativeKernel(handle queue, function native, void *arguments, size_t size, cl_uint count,
                                    const handle *objects, const void **places, EVENTS) {
    BEGIN_COMMAND("unsupported");
    return PASS_COMMAND(clEnqueueNativeKernel, queue, native, arguments, size, count, objects, places);
}

static cl_int clSetKernelExecInfo(handle kernel, cl_uint what, size_t size, const void *value) {
    line call;
    begin(&call, "unsupported", __func__);
    return PASS(clSetKernelExecInfo, kernel, what, size, value);
}

static cl_int clSetProgramSpecializationConstant(handle program, cl_uint id, size_t size, const void *value) {
    line call;
    begin(&call, "unsupported", __func__);
    return PASS(clSetProgramSpecializationConstant, program, id, size, value);
}

static cl_int clSetCommandQueueProperty(handle queue, cl_flags flags, cl_uint enable, cl_flags *earlier) {
    line call;
    begin(&call, "unsupported", __func__);
    return PASS(clSetCommandQueueProperty, queue, flags, enable, earlier);
}

static handle clCreatePipe(handle context, cl_flags flags, cl_uint packet, cl_uint count, const void *properties,
                           cl_int *status) {
    line call;
    begin(&call, "foreign", __func__);
    return PASS_CREATION(clCreatePipe, context, flags, packet, count, properties);
}

static handle clCreateProgramWithBuiltInKernels(handle context, cl_uint count, const handle *devices,
                                                const char *names, cl_int *status) {
    line call;
    begin(&call, "foreign", __func__);
    return PASS_CREATION(clCreateProgramWithBuiltInKernels, context, count, devices, names);
}

/* A call through such an address goes past the loader, and so past this layer. */
static void *note_extension(const char *asker, const char *name, void *address) {
    if (address) {
        line call;
        begin(&call, "extension", asker);
        put_text(&call, "name", name);
        send_line(&call);
        end_command(&call, 0, NULL);
    }
    return address;
}

static void *clGetExtensionFunctionAddress(const char *name) {
    return note_extension(__func__, name, NEXT(clGetExtensionFunctionAddress)(name));
}

static void *clGetExtensionFunctionAddressForPlatform(handle platform, const char *name) {
    return note_extension(__func__, name, NEXT(clGetExtensionFunctionAddressForPlatform)(platform, name));
}

void hook_unsupported(function *table) {
    HOOK(clEnqueueAcquireGLObjects);
    HOOK(clEnqueueAcquireEGLObjectsKHR);
    HOOK(clEnqueueNativeKernel);
    HOOK(clSetKernelExecInfo);
    HOOK(clSetProgramSpecializationConstant);
    HOOK(clSetCommandQueueProperty);
    HOOK(clCreatePipe);
    HOOK(clCreateProgramWithBuiltInKernels);
    HOOK(clGetExtensionFunctionAddress);
    HOOK(clGetExtensionFunctionAddressForPlatform);
}
