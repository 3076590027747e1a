// Prefix sums, with or without each element itself. z may be x.
#define SCAN_STAGED
#define SCAN_INPUTS global const T *x,
#define SCAN_OUTPUTS global T *z, int inclusive,
#define SCAN_LOAD(i) x[i]
#define SCAN_STORE(i, before, through, total) z[i] = inclusive ? through : before
