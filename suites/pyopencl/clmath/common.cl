#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Clang warns of each vector that is wider than the CPU's registers. That is expected here.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// Any global size covers any count, so one launch geometry serves every size.
#define EACH(i, count) for (uint i = get_global_id(0); i < (count); i += get_global_size(0))

// These let a macro treat a scalar as a vector of one lane.
#define vload1(i, p) (p)[i]
#define vstore1(value, i, p) ((p)[i] = (value))
