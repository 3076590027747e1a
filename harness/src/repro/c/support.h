/* What main.c stands on. Nothing here is particular to one test. */
#ifndef SUPPORT_H
#define SUPPORT_H

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT __attribute__((format(printf, 1, 2)))
#define ARRAY(type, ...) ((type[]){__VA_ARGS__})
#define SIZES(...) ARRAY(size_t, __VA_ARGS__)
/* Two arguments: a count, and that many values. */
#define LIST(type, ...) sizeof ARRAY(type, __VA_ARGS__) / sizeof(type), ARRAY(type, __VA_ARGS__)

/* ---- support.c: stages, verdicts, failed calls and files ---- */

extern char *data; /* The contents of data.bin. */
extern FILE *messages; /* Where the program's own lines go, if not to stdout. */
extern cl_platform_id platform;
extern cl_device_id device;

void start(void);
void give_up_after(unsigned seconds);
void stage(const char *what);
FORMAT void say(const char *format, ...);
FORMAT _Noreturn void fail(const char *format, ...);
FORMAT _Noreturn void cannot_run(const char *format, ...);
void need(bool is_there, const char *what);
/* The program was written for a device of which this is true. On another, a failure shows nothing. */
void assume(bool is_so, const char *what);
int pass(void);

/* Between expect_error and expected_error one call has to fail, and later ones are left out. */
extern _Thread_local cl_int status, refusal;
extern _Thread_local bool expecting;
extern _Thread_local size_t oversized_group;
void judge_call(const char *call, cl_int code);
void judge_object(const char *call, cl_int code, const void *object);
void expect_error(void);
void expected_error(size_t count, const cl_int *codes);
const char *error_name(cl_int code);

#define CALL(call) (refusal ? (void)0 : judge_call(#call, call))
/* For a call that returns an object, and reports to `status`. */
#define MAKE(object, call) \
    (refusal ? (void)0 : (status = 0, object = call, judge_object(#call, status, object)))

char *read_file(const char *name, size_t *size);
/* Page-aligned, and zero after `contents`. */
char *host_memory(size_t size, const void *contents, size_t contents_size);

/* ---- devices.c ---- */

/* Takes the first device, or the one that the argument names. Returns false if there is none. */
bool choose_device(int argc, char **argv);
/* Takes the first device of the platform with this index. Returns false after the last. */
bool choose_platform(cl_uint index, bool *has_device);
/* The platform's other devices are 1, 2 and so on. */
cl_device_id other_device(cl_uint index);
/* The compute unit with this index. */
cl_device_id sub_device(cl_device_id whole, cl_uint index);
cl_context new_context(cl_device_id on);
cl_ulong device_number(cl_device_info name);
cl_ulong work_item_size(size_t dimension);
cl_uint count_devices(void);
/* Such as 120 for OpenCL 1.2. */
int version_in(cl_device_info name);
int newest_opencl_c(void);
bool has_opencl_c(int version);
bool text_has(cl_device_info name, const char *part);
bool has(const char *extension_or_feature);
size_t list_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                    cl_image_format **formats);
void need_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                 cl_image_format format);
/* If the next launch is refused, and its groups are too large for this device, that is no fault. */
void need_work_group(cl_kernel kernel, cl_device_id on, size_t dimensions, const size_t *local);
void *extension_function(const char *name);

/* Extensions that the headers may not have. */
#define MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define MEM_DEVICE_ADDRESS_EXT 0x5001
#define KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
#define EXTENSION(name, ...) ((cl_int(CL_API_CALL *)(__VA_ARGS__))extension_function(name))
#define SetKernelArgDevicePointerEXT \
    EXTENSION("clSetKernelArgDevicePointerEXT", cl_kernel, cl_uint, cl_ulong)
#define EnqueueCopyBufferP2PAMD                                                              \
    EXTENSION("clEnqueueCopyBufferP2PAMD", cl_command_queue, cl_mem, cl_mem, size_t, size_t, \
              size_t, cl_uint, const cl_event *, cl_event *)

/* ---- answers.c: queries and build logs ---- */

extern _Thread_local char *answer;
extern _Thread_local size_t answer_size;
char *room_for_answer(void);
/* Makes a clGet*Info query, for its size and then for its value. */
#define ASK(function, ...)                                                      \
    (answer_size = 0, CALL(function(__VA_ARGS__, 0, NULL, &answer_size)),       \
     room_for_answer(),                                                         \
     answer_size ? CALL(function(__VA_ARGS__, answer_size, answer, NULL)) : (void)0)
void ask_device_types(cl_device_type type);
void ask_image_formats(cl_context context, cl_mem_object_type type);

enum answer_type { TEXT, POINTER, INT, UINT, ULONG, SIZE, BYTES, UINTS, ULONGS, SIZE_LIST };
struct kept_answer {
    cl_long value;    /* Its first number. */
    cl_long count;    /* How many it has. */
    bool as_recorded; /* Whether it is what clvet was told. */
};
void expect_form(const char *name, enum answer_type type);
void expect_numbers(size_t count, const cl_ulong *numbers);
void expect_handle(const void *handle, const char *what);
struct kept_answer keep_answer(size_t count, const cl_ulong *recorded);

/* A POSIX extended regular expression. NULL matches anything. */
struct pattern {
    const char *text;
    bool any_case;
};
void expect_text(struct pattern pattern);

cl_program from_file(cl_context context, const char *name);
cl_program from_il(cl_context context, const void *module, size_t size);
cl_program from_binary_of(cl_context context, cl_device_id on, cl_program original);
/* Each of these takes what the build returned from `status`, and prints the log. */
void expect_built(cl_program program, cl_device_id on);
void expect_refused(cl_program program, cl_device_id on, struct pattern log);
/* These look at the last log. */
void expect_clean_log(void);
void expect_log(struct pattern log);

/* ---- compare.c: what memory holds ---- */

extern _Thread_local char *got;
/* Makes `got` this large, and fills it with what no test expects. */
void clear_got(size_t size);
cl_ulong digest_of_got(void);

struct mapped_image {
    char *start;
    size_t row_pitch, slice_pitch;
    size_t width, rows; /* In bytes, and in a slice. */
};
/* `offset` counts as if there were no gaps between rows. */
void copy_rows(struct mapped_image view, size_t offset, size_t size, char *bytes, bool reading);

enum number_kind { SIGNED, UNSIGNED, REAL };
enum { UNCHECKED = 1, NAN_PASSES = 2, PLUS_ZERO_PASSES = 4, MINUS_ZERO_PASSES = 8 };
/* A value passes if it is from `least` to `greatest`; `flags` decide on NaN and on real zeros. */
struct check {
    const char *name;
    enum number_kind kind;
    size_t size;          /* Of a value, in bytes. */
    size_t first, count;  /* Elements. */
    size_t stride;        /* From one element to the next. */
    size_t lanes;         /* Values in an element. */
    const size_t *offsets; /* Where those are, unless they are side by side. */
    const char *expected, *least, *greatest, *flags;
    /* Complex numbers also pass near their reference: re, re's rest, im, im's rest, distance. */
    const char *discs;
};
void check_got(struct check check);

/* ---- events.c: callbacks and threads ---- */

struct callback {
    void *object, *given_object;
    cl_int status, given_status;
    int turn;
    atomic_int calls;
};
void CL_CALLBACK note_call(cl_event event, cl_int status, void *callback);
void CL_CALLBACK note_destruction(cl_mem memory, void *callback);
void expect_calls(struct callback *callback, const char *name, int times);
void expect_called_after(struct callback *callback, const char *name, struct callback *earlier,
                         const char *earlier_name);
void pause_for(double seconds);
typedef void (*thread_body)(void);
void run_threads(size_t count, const thread_body *bodies);

/* ---- launches.c: the events of launches ---- */

/* Where a launch puts an event that the test has no name for. It is released once it has ended. */
extern _Thread_local cl_event launched;
void watch_launch(cl_event event, const char *kernel);
void forget_launch(cl_event event);
void forget_launches(void);
/* Fails if a launch has ended in an error. It never waits. */
void judge_launches(void);

/* ---- printed.c ---- */

/* Keeps what goes to stdout, until expect_printed holds it against these lines in any order. */
void listen_to_kernel(void);
void expect_printed(size_t count, const char **lines);

/* ---- loading.c ---- */

void need_entry_point(const char *name);
/* Loads an ICD's library as a loader would. Says why not, and returns false, if it cannot. */
bool load_icd(const char *library);

#endif
