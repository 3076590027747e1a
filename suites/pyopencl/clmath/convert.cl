// Each kernel converts its input in several ways, and writes a row of n results for each way.
// A work-item takes one value as a scalar, and LANES more as a vector.
#ifndef LANES
#define LANES 4
#endif

#define LOAD(S, x)                                            \
    size_t i = (1 + LANES) * get_global_id(0);                \
    size_t n = (1 + LANES) * get_global_size(0);              \
    S scalar = x[i];                                          \
    JOIN(S, LANES) vector = JOIN(vload, LANES)(0, x + i + 1);

#define CONVERT(type, how) JOIN(JOIN(convert_, JOIN(type, LANES)), how)
#define ROW(out, OUT, to, how)                                                     \
    out[i] = convert_##OUT(convert_##to##how(scalar));                             \
    JOIN(vstore, LANES)(CONVERT(OUT, )(CONVERT(to, how)(vector)), 0, out + i + 1); \
    out += n;

#define INTEGERS(out, how)                                                            \
    ROW(out, long, char, how) ROW(out, long, uchar, how) ROW(out, long, short, how)   \
    ROW(out, long, ushort, how) ROW(out, long, int, how) ROW(out, long, uint, how)    \
    ROW(out, long, long, how) ROW(out, long, ulong, how)

#define ROUNDINGS(out, R) \
    ROW(out, R, R, ) ROW(out, R, R, _rte) ROW(out, R, R, _rtz) ROW(out, R, R, _rtp) ROW(out, R, R, _rtn)

#define FROM_INTEGER(S)                                                                       \
    kernel void from_##S(global long *wrapped, global long *saturated, global const S *x) {   \
        LOAD(S, x) INTEGERS(wrapped, ) INTEGERS(saturated, _sat)                              \
    }

#define TO_REAL(S, R)                                             \
    kernel void S##_to_##R(global R *z, global const S *x) {      \
        LOAD(S, x) ROUNDINGS(z, R)                                \
    }

#define SATURATING(S)                                                                         \
    kernel void saturate(global long *z, global const S *x) {                                 \
        LOAD(S, x) INTEGERS(z, _sat) INTEGERS(z, _sat_rte) INTEGERS(z, _sat_rtz)              \
        INTEGERS(z, _sat_rtp) INTEGERS(z, _sat_rtn)                                           \
    }

#define IN_RANGE(S)                                                                           \
    kernel void in_range(global long *z, global const S *x) {                                 \
        LOAD(S, x) INTEGERS(z, ) INTEGERS(z, _rte) INTEGERS(z, _rtz) INTEGERS(z, _rtp)        \
        INTEGERS(z, _rtn)                                                                     \
    }
