// Applies one of several calls to arrays of T, as scalars or as vectors. The calls share a kernel
// because a driver's cost is mostly for each kernel, whatever is in it.
//
// CALLS is a list of CALL(slot, expression). An expression may use x, y and w, of type V; k, of
// ints; `part` and `count`, for a builtin to write to; and `truth`, a relational builtin's true.
// VECTOR(type) is a type of the same width as V, and CONVERT(type) converts to it.
//
// NARROWEST and WIDEST leave vector widths out: a compiler that unrolls vectors takes as long for
// each lane as for a scalar.
#ifndef NARROWEST
#define NARROWEST 1
#endif
#ifndef WIDEST
#define WIDEST 16
#endif

#define VECTOR(type) JOIN(type, SUFFIX)
#define CONVERT(type) JOIN(convert_, VECTOR(type))
#define CALL(slot, expression) case slot: z = CONVERT(T)(expression); break;

#define APPLY(LANES)                                                                              \
    static void apply##LANES(int slot, uint i, global T *zs, global const T *xs,                  \
                             global const T *ys, global const T *ws, global const int *ks) {      \
        typedef VECTOR(T) V;                                                                      \
        V x = vload##LANES(i, xs), y = vload##LANES(i, ys), w = vload##LANES(i, ws), z = 0, part; \
        VECTOR(int) k = vload##LANES(i, ks), count;                                               \
        const int truth = LANES == 1 ? 1 : -1;                                                    \
        switch (slot) { CALLS }                                                                   \
        vstore##LANES(z, i, zs);                                                                  \
    }

#define SUFFIX
APPLY(1)
#undef SUFFIX
#define SUFFIX 2
APPLY(2)
#undef SUFFIX
#define SUFFIX 3
APPLY(3)
#undef SUFFIX
#define SUFFIX 4
APPLY(4)
#undef SUFFIX
#define SUFFIX 8
APPLY(8)
#undef SUFFIX
#define SUFFIX 16
APPLY(16)

#define WIDTH(LANES) \
    if (NARROWEST <= LANES && LANES <= WIDEST && lanes == LANES) apply##LANES(slot, i, z, x, y, w, k);

kernel void apply(int slot, uint lanes, uint n, global T *z, global const T *x, global const T *y,
                  global const T *w, global const int *k) {
    EACH(i, n / lanes) { WIDTH(1) WIDTH(2) WIDTH(3) WIDTH(4) WIDTH(8) WIDTH(16) }
}
