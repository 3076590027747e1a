// Goes before every program of this suite.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Visits each index below n once, with any number of work-items.
#define FOR_EACH(i, n) for (long i = get_global_id(0); i < (n); i += get_global_size(0))

#define PASTE_WORDS(a, b) a##b
#define PASTE(a, b) PASTE_WORDS(a, b)
