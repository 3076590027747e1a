// Complex numbers in the precision R. As in pyopencl, every operation is an inline function, so a scalar
// operand is a union passed by value. Follows complex-types.cl.

typedef PASTE(c, R) complex_t;

inline complex_t c_make(R re, R im) {
    complex_t z;
    z.re = re;
    z.im = im;
    return z;
}

#define PROMOTED(z) c_make((z).re, (z).im)

inline complex_t c_scale(complex_t z, R factor) { return c_make(z.re * factor, z.im * factor); }

inline complex_t c_over_real(complex_t z, R divisor) { return c_make(z.re / divisor, z.im / divisor); }

// Within 1.2 epsilon of the product's magnitude, fused or not.
inline complex_t c_multiply(complex_t a, complex_t b) {
    return c_make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// Smith's method. The ratio's error reaches the numerator and the denominator, and the last division adds its own:
// within 3 real divisions' error, and 4 epsilon for the other roundings, of the quotient's magnitude.
inline complex_t c_divide(complex_t a, complex_t b) {
    complex_t top = a, bottom = b;
    if (fabs(b.re) < fabs(b.im)) {
        top = c_make(a.im, -a.re);
        bottom = c_make(b.im, -b.re);
    }
    R ratio = bottom.im / bottom.re;
    return c_over_real(c_make(top.re + top.im * ratio, top.im - top.re * ratio), bottom.re + bottom.im * ratio);
}

// a to the b is c_exp(b * c_log(a)). In epsilons, the logarithm is off by 4 (hypot) and 6 |log a| (log, atan2),
// the product adds 2 |b log a|, and c_exp 9 (exp, sincos, a product): |b| (4 + 8 |log a|) + 9 in all.
inline complex_t c_log(complex_t z) { return c_make(log(hypot(z.re, z.im)), atan2(z.im, z.re)); }

inline complex_t c_exp(complex_t z) {
    R cosine, sine = sincos(z.im, &cosine);
    return c_scale(c_make(cosine, sine), exp(z.re));
}
