/* Holds the answers to queries, and the logs of builds, against what is expected. */
#include "support.h"

#include <regex.h>

_Thread_local char *answer;
_Thread_local size_t answer_size;
static _Thread_local const char *query;
static _Thread_local size_t width;
static _Thread_local bool is_signed;

char *room_for_answer(void) {
    free(answer);
    return answer = host_memory(answer_size, NULL, 0);
}

void ask_device_types(cl_device_type type) {
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, type, 0, NULL, &count);
    if (code != CL_DEVICE_NOT_FOUND)
        judge_call("clGetDeviceIDs", code);
    count = code == CL_SUCCESS ? count : 0;
    answer_size = count * sizeof(cl_device_type);
    cl_device_type *types = (void *)room_for_answer();
    cl_device_id found[count + 1];
    if (count > 0)
        CALL(clGetDeviceIDs(platform, type, count, found, NULL));
    for (cl_uint i = 0; i < count; i++)
        CALL(clGetDeviceInfo(found[i], CL_DEVICE_TYPE, sizeof *types, &types[i], NULL));
}

void ask_image_formats(cl_context context, cl_mem_object_type type) {
    cl_image_format *formats;
    size_t count = list_formats(context, CL_MEM_READ_ONLY, type, &formats);
    answer_size = count * sizeof(cl_uint);
    cl_uint *codes = (void *)room_for_answer();
    for (size_t i = 0; i < count; i++)
        codes[i] = formats[i].image_channel_order << 16 | formats[i].image_channel_data_type;
    free(formats);
}

void expect_form(const char *name, enum answer_type type) {
    static const size_t widths[] = {
        [TEXT] = 1, [BYTES] = 1, [INT] = 4, [UINT] = 4, [UINTS] = 4, [ULONG] = 8, [ULONGS] = 8,
        [POINTER] = sizeof(void *), [SIZE] = sizeof(size_t), [SIZE_LIST] = sizeof(size_t),
    };
    query = name;
    width = widths[type];
    is_signed = type == INT;
    bool fits = type == TEXT    ? answer_size == 0 || memchr(answer, 0, answer_size)
                : type >= BYTES ? answer_size % width == 0
                                : answer_size == width;
    if (!fits)
        fail("%s has an ill-formed answer of %zu bytes", name, answer_size);
}

static cl_ulong number(size_t i) {
    void *all = answer;
    if (is_signed)
        return (cl_ulong)((cl_int *)all)[i];
    return width == 1 ? ((cl_uchar *)all)[i] : width == 4 ? ((cl_uint *)all)[i] : ((cl_ulong *)all)[i];
}

void expect_numbers(size_t count, const cl_ulong *numbers) {
    if (answer_size != count * width)
        fail("%s has %zu values, not %zu", query, answer_size / width, count);
    for (size_t i = 0; i < count; i++)
        if (number(i) != numbers[i])
            fail("%s has %lld at index %zu, not %lld", query, (long long)number(i), i,
                 (long long)numbers[i]);
}

void expect_handle(const void *handle, const char *what) {
    if (answer_size != sizeof handle || memcmp(answer, &handle, sizeof handle) != 0)
        fail("%s is not %s", query, what);
}

struct kept_answer keep_answer(size_t count, const cl_ulong *recorded) {
    struct kept_answer kept = {answer_size ? (cl_long)number(0) : 0, answer_size / width,
                               answer_size == count * width};
    for (size_t i = 0; kept.as_recorded && i < count; i++)
        kept.as_recorded = number(i) == recorded[i];
    return kept;
}

static bool matches(const char *text, struct pattern pattern) {
    regex_t compiled;
    if (!pattern.text)
        return true;
    int flags = REG_EXTENDED | REG_NEWLINE | REG_NOSUB | (pattern.any_case ? REG_ICASE : 0);
    if (regcomp(&compiled, pattern.text, flags) != 0)
        cannot_run("the C library does not take the regular expression `%s`", pattern.text);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

void expect_text(struct pattern pattern) {
    if (!matches(answer, pattern))
        fail("%s does not match `%s`: it is \"%s\"", query, pattern.text, answer);
}

cl_program from_file(cl_context context, const char *name) {
    size_t size;
    char *source = read_file(name, &size);
    cl_program program = NULL;
    MAKE(program, clCreateProgramWithSource(context, 1, ARRAY(const char *, source), &size, &status));
    free(source);
    return program;
}

cl_program from_il(cl_context context, const void *module, size_t size) {
    cl_program program = NULL;
    if (version_in(CL_DEVICE_VERSION) >= 210) {
        MAKE(program, clCreateProgramWithIL(context, module, size, &status));
    } else {
        cl_program(CL_API_CALL * clCreateProgramWithILKHR)(cl_context, const void *, size_t, cl_int *) =
            extension_function("clCreateProgramWithILKHR");
        MAKE(program, clCreateProgramWithILKHR(context, module, size, &status));
    }
    return program;
}

cl_program from_binary_of(cl_context context, cl_device_id on, cl_program original) {
    size_t size = 0;
    cl_int loaded = CL_SUCCESS;
    cl_program program = NULL;
    CALL(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = (void *)host_memory(size, NULL, 0);
    CALL(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    MAKE(program, clCreateProgramWithBinary(context, 1, &on, &size, &binary, &loaded, &status));
    if (!refusal)
        judge_call("clCreateProgramWithBinary", loaded);
    free((void *)binary);
    return program;
}

/* Leaves the log in `answer`. */
static void show_log(cl_program program, cl_device_id on) {
    if (!program || clGetProgramBuildInfo(program, on, CL_PROGRAM_BUILD_LOG, 0, NULL, &answer_size))
        answer_size = 0;
    room_for_answer();
    if (answer_size > 0)
        clGetProgramBuildInfo(program, on, CL_PROGRAM_BUILD_LOG, answer_size, answer, NULL);
    if (answer[strspn(answer, " \n")])
        say("build log:\n%s", answer);
}

void expect_built(cl_program program, cl_device_id on) {
    if (refusal)
        return;
    show_log(program, on);
    judge_object("the build", status, program);
}

void expect_refused(cl_program program, cl_device_id on, struct pattern log) {
    show_log(program, on);
    if (status == CL_SUCCESS)
        fail("a build that has to fail succeeded");
    if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_COMPILE_PROGRAM_FAILURE &&
        status != CL_LINK_PROGRAM_FAILURE)
        judge_call("the build", status);
    expect_log(log);
}

void expect_clean_log(void) {
    if (!refusal && matches(answer, (struct pattern){"warning|error", true}))
        fail("the build log is not clean");
}

void expect_log(struct pattern log) {
    if (!refusal && !matches(answer, log))
        fail("the build log does not match `%s`", log.text);
}
