/* Holds what memory has against the values that may be there. */
#include "support.h"

#include <math.h>

enum { MOST_SHOWN = 8 };

_Thread_local char *got;
static _Thread_local size_t got_size;

void clear_got(size_t size) {
    free(got);
    got = memset(host_memory(size, NULL, 0), 0xdb, got_size = size);
}

/* 64-bit FNV-1a. */
cl_ulong digest_of_got(void) {
    cl_ulong hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < got_size; i++)
        hash = (hash ^ (unsigned char)got[i]) * 0x100000001b3;
    return hash;
}

void copy_rows(struct mapped_image view, size_t offset, size_t size, char *bytes, bool reading) {
    size_t row_pitch = view.row_pitch ? view.row_pitch : view.width;
    size_t slice_pitch = view.slice_pitch ? view.slice_pitch : row_pitch * view.rows;
    for (size_t i = 0; i < size; i++) {
        size_t row = (offset + i) / view.width, column = (offset + i) % view.width;
        char *mapped = view.start + row / view.rows * slice_pitch + row % view.rows * row_pitch + column;
        *(reading ? bytes + i : mapped) = *(reading ? mapped : bytes + i);
    }
}

struct value {
    cl_ulong order; /* Of an integer: ascending with its value. */
    double real;
};

#define LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))
#define SIGN ((cl_ulong)1 << 63)

static double from_half(cl_ushort bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                      : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

static struct value load(const struct check *check, const char *at) {
    size_t size = check->size;
    if (check->kind == REAL)
        return (struct value){.real = size == 2   ? from_half(LOAD(cl_ushort, at))
                                      : size == 4 ? LOAD(float, at)
                                                  : LOAD(double, at)};
    cl_ulong bits = size == 1   ? LOAD(cl_uchar, at)
                    : size == 2 ? LOAD(cl_ushort, at)
                    : size == 4 ? LOAD(cl_uint, at)
                                : LOAD(cl_ulong, at);
    cl_ulong sign = (cl_ulong)1 << (8 * size - 1);
    return (struct value){.order = check->kind == SIGNED ? ((bits ^ sign) - sign) ^ SIGN : bits};
}

static struct value of_column(const struct check *check, const char *column, size_t i) {
    return load(check, column + i * check->size);
}

static struct value of_device(const struct check *check, size_t i) {
    size_t lane = i % check->lanes;
    size_t offset = check->offsets ? check->offsets[lane] : lane * check->size;
    return load(check, got + i / check->lanes * check->stride + offset);
}

/* The magnitude below which this device may give zero. */
static double flush_limit(size_t size) {
    cl_device_info name = size == 2   ? CL_DEVICE_HALF_FP_CONFIG
                          : size == 4 ? CL_DEVICE_SINGLE_FP_CONFIG
                                      : CL_DEVICE_DOUBLE_FP_CONFIG;
    return device_number(name) & CL_FP_DENORM ? 0 : ldexp(1, size == 2 ? -14 : size == 4 ? -126 : -1022);
}

static bool in_range(const struct check *check, size_t i, double flushed_below) {
    struct value value = of_device(check, i), least = of_column(check, check->least, i),
                 greatest = of_column(check, check->greatest, i);
    int flags = check->flags ? check->flags[i] : 0;
    if (flags & UNCHECKED)
        return true;
    if (check->kind != REAL)
        return least.order <= value.order && value.order <= greatest.order;
    if (isnan(value.real))
        return flags & NAN_PASSES;
    if (value.real != 0)
        return least.real <= value.real && value.real <= greatest.real;
    bool may_flush = least.real <= greatest.real && of_column(check, check->expected, i).real != 0 &&
                     fmin(fabs(least.real), fabs(greatest.real)) < flushed_below;
    return may_flush || flags & (signbit(value.real) ? MINUS_ZERO_PASSES : PLUS_ZERO_PASSES);
}

static bool in_disc(const struct check *check, size_t i) {
    if (!check->discs)
        return false;
    const double *disc = (const double *)(const void *)check->discs + i / 2 * 5;
    double re = of_device(check, i / 2 * 2).real, im = of_device(check, i / 2 * 2 + 1).real;
    double distance = hypot(re - disc[0] - disc[1], im - disc[2] - disc[3]);
    return isfinite(distance) && distance <= disc[4];
}

static const char *show(const struct check *check, struct value value, char text[static 32]) {
    if (check->kind == REAL)
        snprintf(text, 32, "%.*g", check->size == 8 ? 17 : 9, value.real);
    else if (check->kind == SIGNED)
        snprintf(text, 32, "%lld", (long long)(value.order ^ SIGN));
    else
        snprintf(text, 32, "%llu", (unsigned long long)value.order);
    return text;
}

static void show_wrong(const struct check *check, size_t i) {
    char lane[32] = "", range[96] = "", first[32], second[32];
    if (check->lanes > 1)
        snprintf(lane, sizeof lane, ", value %zu", i % check->lanes);
    show(check, of_column(check, check->least, i), first);
    show(check, of_column(check, check->greatest, i), second);
    struct value expected = of_column(check, check->expected, i);
    if (strcmp(first, second) != 0 && !isnan(expected.real))
        snprintf(range, sizeof range, " (%s to %s)", first, second);
    say("  index %zu%s: got %s, expected %s%s", check->first + i / check->lanes, lane,
        show(check, of_device(check, i), first), show(check, expected, second), range);
}

void check_got(struct check check) {
    size_t wrong = 0, total = check.count * check.lanes;
    double flushed_below = check.kind == REAL ? flush_limit(check.size) : 0;
    for (size_t i = 0; i < total; i++)
        if (!in_range(&check, i, flushed_below) && !in_disc(&check, i) && wrong++ < MOST_SHOWN)
            show_wrong(&check, i);
    if (wrong > 0)
        fail("%zu of %zu values are wrong in %s", wrong, total, check.name);
}
