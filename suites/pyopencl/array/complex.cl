// Complex numbers in the precision R. They are structs, so a scalar operand is a struct passed by value.

typedef struct { float re, im; } cfloat;
#ifdef cl_khr_fp64
typedef struct { double re, im; } cdouble;
#endif
typedef PASTE(c, R) complex_t;

complex_t c_make(R re, R im) {
    complex_t z = {re, im};
    return z;
}

#define PROMOTED(z) c_make((z).re, (z).im)

complex_t c_scale(complex_t z, R factor) { return c_make(z.re * factor, z.im * factor); }

complex_t c_over_real(complex_t z, R divisor) { return c_make(z.re / divisor, z.im / divisor); }

// Within 1.2 epsilon of the product's magnitude, fused or not.
complex_t c_multiply(complex_t a, complex_t b) {
    return c_make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// Smith's method. The ratio's error reaches the numerator and the denominator, and the last division adds its own:
// within 3 real divisions' error, and 4 epsilon for the other roundings, of the quotient's magnitude.
complex_t c_divide(complex_t a, complex_t b) {
    bool turn = fabs(b.re) < fabs(b.im);
    complex_t top = turn ? c_make(a.im, -a.re) : a, bottom = turn ? c_make(b.im, -b.re) : b;
    R ratio = bottom.im / bottom.re;
    return c_over_real(c_make(top.re + top.im * ratio, top.im - top.re * ratio), bottom.re + bottom.im * ratio);
}

// a to the b is c_exp(b * c_log(a)). In epsilons, the logarithm is off by 4 (hypot) and 6 |log a| (log, atan2),
// the product adds 2 |b log a|, and c_exp 9 (exp, cos or sin, a product): |b| (4 + 8 |log a|) + 9 in all.
complex_t c_log(complex_t z) { return c_make(log(hypot(z.re, z.im)), atan2(z.im, z.re)); }

complex_t c_exp(complex_t z) { return c_scale(c_make(cos(z.im), sin(z.im)), exp(z.re)); }
