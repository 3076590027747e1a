// Selections that keep their order: the count of chosen elements before one is its new place.
// That count's total is the last of the carries.

#if defined(COPY_IF)
#define SCAN_INPUTS global const int *x, int threshold,
#define SCAN_OUTPUTS global int *chosen,
#define SCAN_LOAD(i) (x[i] > threshold)
#define SCAN_STORE(i, before, through, total) if (through != before) chosen[before] = x[i]

#elif defined(PARTITION)
#define SCAN_INPUTS global const int *x, int threshold,
#define SCAN_OUTPUTS global int *chosen, global int *others,
#define SCAN_LOAD(i) (x[i] > threshold)
#define SCAN_STORE(i, before, through, total) \
    *(through != before ? chosen + before : others + (i - before)) = x[i]

#elif defined(UNIQUE)
#define SCAN_INPUTS global const int *x,
#define SCAN_OUTPUTS global int *chosen,
#define SCAN_LOAD(i) (i == 0 || x[i] != x[i - 1])
#define SCAN_STORE(i, before, through, total) if (through != before) chosen[before] = x[i]
#endif
