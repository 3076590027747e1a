/* What the layer's files share. It declares the little of OpenCL that they need, so that clvet builds without
 * OpenCL's headers. */
#pragma once

#include "log.h"

typedef void *handle;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_flags;
typedef void (*function)(void);

/* Each function that the layer records or calls, by its place in the dispatch table of cl_icd.h. */
enum {
    SLOT_clGetDeviceInfo = 3,
    SLOT_clCreateCommandQueue = 9,
    SLOT_clSetCommandQueueProperty = 13,
    SLOT_clCreateBuffer = 14,
    SLOT_clCreateImage2D = 15,
    SLOT_clCreateImage3D = 16,
    SLOT_clGetMemObjectInfo = 20,
    SLOT_clGetImageInfo = 21,
    SLOT_clCreateSampler = 22,
    SLOT_clCreateProgramWithSource = 26,
    SLOT_clCreateProgramWithBinary = 27,
    SLOT_clBuildProgram = 30,
    SLOT_clGetProgramInfo = 32,
    SLOT_clCreateKernel = 34,
    SLOT_clCreateKernelsInProgram = 35,
    SLOT_clSetKernelArg = 38,
    SLOT_clGetKernelInfo = 39,
    SLOT_clWaitForEvents = 41,
    SLOT_clGetEventInfo = 42,
    SLOT_clFlush = 46,
    SLOT_clFinish = 47,
    SLOT_clEnqueueReadBuffer = 48,
    SLOT_clEnqueueWriteBuffer = 49,
    SLOT_clEnqueueCopyBuffer = 50,
    SLOT_clEnqueueReadImage = 51,
    SLOT_clEnqueueWriteImage = 52,
    SLOT_clEnqueueCopyImage = 53,
    SLOT_clEnqueueCopyImageToBuffer = 54,
    SLOT_clEnqueueCopyBufferToImage = 55,
    SLOT_clEnqueueMapBuffer = 56,
    SLOT_clEnqueueMapImage = 57,
    SLOT_clEnqueueUnmapMemObject = 58,
    SLOT_clEnqueueNDRangeKernel = 59,
    SLOT_clEnqueueTask = 60,
    SLOT_clEnqueueNativeKernel = 61,
    SLOT_clEnqueueMarker = 62,
    SLOT_clEnqueueWaitForEvents = 63,
    SLOT_clEnqueueBarrier = 64,
    SLOT_clGetExtensionFunctionAddress = 65,
    SLOT_clEnqueueAcquireGLObjects = 72,
    SLOT_clSetEventCallback = 81,
    SLOT_clCreateSubBuffer = 82,
    SLOT_clCreateUserEvent = 84,
    SLOT_clSetUserEventStatus = 85,
    SLOT_clEnqueueReadBufferRect = 86,
    SLOT_clEnqueueWriteBufferRect = 87,
    SLOT_clEnqueueCopyBufferRect = 88,
    SLOT_clCreateImage = 96,
    SLOT_clCreateProgramWithBuiltInKernels = 97,
    SLOT_clCompileProgram = 98,
    SLOT_clLinkProgram = 99,
    SLOT_clEnqueueFillBuffer = 102,
    SLOT_clEnqueueFillImage = 103,
    SLOT_clEnqueueMigrateMemObjects = 104,
    SLOT_clEnqueueMarkerWithWaitList = 105,
    SLOT_clEnqueueBarrierWithWaitList = 106,
    SLOT_clGetExtensionFunctionAddressForPlatform = 107,
    SLOT_clEnqueueAcquireEGLObjectsKHR = 120,
    SLOT_clCreateCommandQueueWithProperties = 123,
    SLOT_clCreatePipe = 124,
    SLOT_clSVMAlloc = 126,
    SLOT_clSVMFree = 127,
    SLOT_clEnqueueSVMFree = 128,
    SLOT_clEnqueueSVMMemcpy = 129,
    SLOT_clEnqueueSVMMemFill = 130,
    SLOT_clEnqueueSVMMap = 131,
    SLOT_clEnqueueSVMUnmap = 132,
    SLOT_clCreateSamplerWithProperties = 133,
    SLOT_clSetKernelArgSVMPointer = 134,
    SLOT_clSetKernelExecInfo = 135,
    SLOT_clCloneKernel = 137,
    SLOT_clCreateProgramWithIL = 138,
    SLOT_clEnqueueSVMMigrateMem = 139,
    SLOT_clSetProgramSpecializationConstant = 145,
    SLOT_clCreateBufferWithProperties = 146,
    SLOT_clCreateImageWithProperties = 147,
    SLOTS = 148
};

extern const function *driver;

/* The driver's function, with the type of the layer's own of that name. */
#define NEXT(name) ((__typeof__(&name))driver[SLOT_##name])
#define HOOK(name) (table[SLOT_##name] = (function)name)
/* A clGet*Info of one object. */
#define ASK(name, object, what, size, value)                                                                           \
    ((cl_int(*)(handle, cl_uint, size_t, void *, size_t *))driver[SLOT_##name])(object, what, size, value, NULL)

/* The last three parameters of every command. */
#define EVENTS cl_uint waits, const handle *after, handle *event
#define PASS_EVENTS waits, after, event
#define BEGIN_COMMAND(kind)                                                                                            \
    line call;                                                                                                         \
    begin_command(&call, kind, __func__, queue, waits, after)
/* Sends the call, makes it, and records its answer. */
#define PASS_COMMAND(name, ...) (send_line(&call), end_command(&call, NEXT(name)(__VA_ARGS__, PASS_EVENTS), event))
#define PASS(name, ...) (send_line(&call), end_command(&call, NEXT(name)(__VA_ARGS__), NULL))
/* The same for a call that makes an object, and whose last parameter is `status`. */
#define PASS_CREATION(name, ...)                                                                                       \
    __extension__({                                                                                                    \
        cl_int own = 0;                                                                                                \
        send_line(&call);                                                                                              \
        handle made = NEXT(name)(__VA_ARGS__, &own);                                                                   \
        begin_creation(&call, made, own, status);                                                                      \
        send_line(&call);                                                                                              \
        made;                                                                                                          \
    })

void begin_command(line *call, const char *kind, const char *name, handle queue, cl_uint waits, const handle *after);
/* Sends the answer, with `seen` as what the program got to see, and returns the status. */
cl_int end_reading(line *call, cl_int status, const handle *event, block seen);
cl_int end_command(line *call, cl_int status, const handle *event);
/* Begins the answer, and hands the status to a program that asked for it. */
void begin_creation(line *call, handle made, cl_int status, cl_int *wanted);

/* The pixels of `region` as they lie in the host's memory. */
block image_block(handle image, const void *start, const size_t *region, size_t row_pitch, size_t slice_pitch);
/* Puts the shared allocation that holds an address as `key`, and the offset as `at`. False for the host's memory. */
bool put_shared(line *call, const char *key, const char *at, const void *address);
void forget_shared(const void *start);
void put_includes(line *call, const char *source, const char *options);

void hook_memory(function *table);
void hook_programs(function *table);
void hook_queues(function *table);
void hook_transfers(function *table);
void hook_maps(function *table);
void hook_unsupported(function *table);
