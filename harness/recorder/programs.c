/* Programs, kernels and launches. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

enum {
    CL_PROGRAM_SOURCE = 0x1164,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_KERNEL_FUNCTION_NAME = 0x1190,
};

/* A binary that the program takes out may come back as a new program. */
static cl_int clGetProgramInfo(handle program, cl_uint what, size_t size, void *value, size_t *needed) {
    cl_int status = NEXT(clGetProgramInfo)(program, what, size, value, needed);
    size_t length = 0;
    if (status == 0 && what == CL_PROGRAM_BINARIES && value &&
        ASK(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length) == 0) {
        line call;
        begin(&call, "binary-of", __func__);
        put_handle(&call, "program", program);
        put_bytes(&call, "data", *(void **)value, length);
        send_line(&call);
        end_command(&call, 0, NULL);
    }
    return status;
}

static handle clCreateProgramWithSource(handle context, cl_uint count, const char **texts, const size_t *lengths,
                                        cl_int *status) {
    line call;
    begin(&call, "source", __func__);
    for (cl_uint i = 0; texts && i < count && texts[i]; i++)
        put_bytes(&call, "data", texts[i], lengths && lengths[i] ? strnlen(texts[i], lengths[i]) : strlen(texts[i]));
    return PASS_CREATION(clCreateProgramWithSource, context, count, texts, lengths);
}

static handle clCreateProgramWithBinary(handle context, cl_uint count, const handle *devices, const size_t *lengths,
                                        const void **binaries, cl_int *statuses, cl_int *status) {
    line call;
    begin(&call, "binary", __func__);
    if (count && lengths && binaries)
        put_bytes(&call, "data", *binaries, *lengths);
    return PASS_CREATION(clCreateProgramWithBinary, context, count, devices, lengths, binaries, statuses);
}

static handle clCreateProgramWithIL(handle context, const void *module, size_t length, cl_int *status) {
    line call;
    begin(&call, "il", __func__);
    put_bytes(&call, "data", module, length);
    return PASS_CREATION(clCreateProgramWithIL, context, module, length);
}

static void put_includes_of(line *call, handle program, const char *options) {
    size_t size = 0;
    NEXT(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    if (source && size && ASK(clGetProgramInfo, program, CL_PROGRAM_SOURCE, size, source) == 0)
        put_includes(call, source, options ?: "");
    free(source);
}

static void begin_build(line *call, const char *kind, const char *name, handle program, const char *options) {
    spend_command();
    begin(call, kind, name);
    put_handle(call, "program", program);
    put_text(call, "options", options);
    put_includes_of(call, program, options);
}

static cl_int clBuildProgram(handle program, cl_uint count, const handle *devices, const char *options,
                             function callback, void *data) {
    line call;
    begin_build(&call, "build", __func__, program, options);
    return PASS(clBuildProgram, program, count, devices, options, callback, data);
}

static cl_int clCompileProgram(handle program, cl_uint count, const handle *devices, const char *options,
                               cl_uint header_count, const handle *headers, const char **names, function callback,
                               void *data) {
    line call;
    begin_build(&call, "compile", __func__, program, options);
    for (cl_uint i = 0; headers && names && i < header_count; i++) {
        put_handle(&call, "header", headers[i]);
        put_text(&call, "header_name", names[i]);
        put_includes_of(&call, headers[i], options);
    }
    return PASS(clCompileProgram, program, count, devices, options, header_count, headers, names, callback, data);
}

static handle clLinkProgram(handle context, cl_uint count, const handle *devices, const char *options,
                            cl_uint part_count, const handle *parts, function callback, void *data, cl_int *status) {
    line call;
    spend_command();
    begin(&call, "link", __func__);
    put_handles(&call, "part", part_count, parts);
    put_text(&call, "options", options);
    return PASS_CREATION(clLinkProgram, context, count, devices, options, part_count, parts, callback, data);
}

static handle clCreateKernel(handle program, const char *name, cl_int *status) {
    line call;
    begin(&call, "kernels", __func__);
    put_handle(&call, "program", program);
    put_text(&call, "name", name);
    return PASS_CREATION(clCreateKernel, program, name);
}

static cl_int clCreateKernelsInProgram(handle program, cl_uint room, handle *kernels, cl_uint *count) {
    line call;
    cl_uint own = 0;
    begin(&call, "kernels", __func__);
    put_handle(&call, "program", program);
    send_line(&call);
    cl_int status = NEXT(clCreateKernelsInProgram)(program, room, kernels, count ?: &own);
    begin_answer(&call, status);
    for (cl_uint i = 0; status == 0 && kernels && i < *(count ?: &own); i++) {
        char name[4096] = "";
        ASK(clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name);
        put_handle(&call, "made", kernels[i]);
        put_text(&call, "name", name);
    }
    send_line(&call);
    return status;
}

static handle clCloneKernel(handle kernel, cl_int *status) {
    line call;
    begin(&call, "clone", __func__);
    put_handle(&call, "kernel", kernel);
    return PASS_CREATION(clCloneKernel, kernel);
}

static cl_int clSetKernelArg(handle kernel, cl_uint index, size_t size, const void *value) {
    line call;
    begin(&call, "argument", __func__);
    put_handle(&call, "kernel", kernel);
    put(&call, "index", index);
    put(&call, "size", size);
    put_bytes(&call, "data", value, size);
    return PASS(clSetKernelArg, kernel, index, size, value);
}

static cl_int clSetKernelArgSVMPointer(handle kernel, cl_uint index, const void *address) {
    line call;
    begin(&call, "shared-argument", __func__);
    put_handle(&call, "kernel", kernel);
    put(&call, "index", index);
    put_handle(&call, "address", address);
    put_shared(&call, "to", "to_at", address);
    return PASS(clSetKernelArgSVMPointer, kernel, index, address);
}

static cl_int clEnqueueNDRangeKernel(handle queue, handle kernel, cl_uint dimensions, const size_t *offset,
                                     const size_t *global, const size_t *local, EVENTS) {
    BEGIN_COMMAND("launch");
    cl_uint count = dimensions <= 3 ? dimensions : 0;
    put_handle(&call, "kernel", kernel);
    put_sizes(&call, "offset", count, offset);
    put_sizes(&call, "global", count, global);
    put_sizes(&call, "local", count, local);
    return PASS_COMMAND(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local);
}

static cl_int clEnqueueTask(handle queue, handle kernel, EVENTS) {
    BEGIN_COMMAND("launch");
    put_handle(&call, "kernel", kernel);
    put(&call, "global", 1);
    put(&call, "local", 1);
    return PASS_COMMAND(clEnqueueTask, queue, kernel);
}

void hook_programs(function *table) {
    HOOK(clGetProgramInfo);
    HOOK(clCreateProgramWithSource);
    HOOK(clCreateProgramWithBinary);
    HOOK(clCreateProgramWithIL);
    HOOK(clBuildProgram);
    HOOK(clCompileProgram);
    HOOK(clLinkProgram);
    HOOK(clCreateKernel);
    HOOK(clCreateKernelsInProgram);
    HOOK(clCloneKernel);
    HOOK(clSetKernelArg);
    HOOK(clSetKernelArgSVMPointer);
    HOOK(clEnqueueNDRangeKernel);
    HOOK(clEnqueueTask);
}
