// Operations on one array.

kernel void scale(global complex_t *z, global const complex_t *x, complex_t factor, long n) {
    FOR_EACH(i, n) z[i] = c_multiply(x[i], factor);
}

kernel void invert(global complex_t *powers, global complex_t *quotients, global const complex_t *x,
                   R exponent, R numerator, long n) {
    FOR_EACH(i, n) {
        powers[i] = c_exp(c_scale(c_log(x[i]), exponent));
        quotients[i] = c_divide(c_make(numerator, 0), x[i]);
    }
}

// Each input is negated first. The rows of `parts` are the magnitude, the real part and the imaginary part.
kernel void complex_parts(global R *parts, global complex_t *conjugates, global const complex_t *x, long n) {
    FOR_EACH(i, n) {
        complex_t z = c_make(-x[i].re, -x[i].im);
        parts[i] = hypot(z.re, z.im);
        parts[n + i] = z.re;
        parts[2 * n + i] = z.im;
        conjugates[i] = c_make(z.re, -z.im);
    }
}

// The same for a real type, where the conjugate is the real part.
#define REAL_PARTS(T, MAGNITUDE)                                            \
    kernel void T##_parts(global T *parts, global const T *x, long n) {     \
        FOR_EACH(i, n) {                                                    \
            T z = -x[i];                                                    \
            parts[i] = MAGNITUDE(z);                                        \
            parts[n + i] = z;                                               \
            parts[2 * n + i] = 0;                                           \
        }                                                                   \
    }

REAL_PARTS(int, abs)
REAL_PARTS(float, fabs)
