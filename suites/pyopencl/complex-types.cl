// cfloat and cdouble are unions of two aligned structs, as pyopencl's are.

#define DECLARE_COMPLEX(T)                                          \
    typedef union {                                                 \
        struct { T re, im; } __attribute__((aligned(sizeof(T))));   \
        struct { T x, y; } __attribute__((aligned(sizeof(T))));     \
    } c##T;

DECLARE_COMPLEX(float)
#ifdef cl_khr_fp64
DECLARE_COMPLEX(double)
#endif
