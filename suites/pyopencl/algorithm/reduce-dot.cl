// Products of an array of X with one of Y, in T. A complex number is a vector of two REALs.

#define PASTE(a, b) a##b
#define CONVERT(type, value) PASTE(convert_, type)(value)

item product(X x, Y y, int conjugate) {
#if X_COMPLEX
    item a = CONVERT(T, x);
    if (conjugate) a.y = -a.y;
#else
    REAL a = x;
#endif
#if Y_COMPLEX
    item b = CONVERT(T, y);
#else
    REAL b = y;
#endif
#if X_COMPLEX && Y_COMPLEX
    return (item)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#else
    return a * b;
#endif
}

#define REDUCE_INPUTS global const X *x, global const Y *y, int conjugate,
#define REDUCE_LOAD(i) product(x[i], y[i], conjugate)
