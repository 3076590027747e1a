// Complex numbers of T, held in a struct as pyopencl holds them.
typedef struct { T re, im; } complex_t;

complex_t pair(T re, T im) { complex_t z = {re, im}; return z; }
complex_t plus(complex_t a, complex_t b) { return pair(a.re + b.re, a.im + b.im); }
complex_t minus(complex_t a, complex_t b) { return pair(a.re - b.re, a.im - b.im); }
complex_t scaled(complex_t z, T factor) { return pair(z.re * factor, z.im * factor); }
complex_t conjugate(complex_t z) { return pair(z.re, -z.im); }
complex_t times_i(complex_t z) { return pair(-z.im, z.re); }
complex_t over_i(complex_t z) { return pair(z.im, -z.re); }
T magnitude(complex_t z) { return hypot(z.re, z.im); }

complex_t times(complex_t a, complex_t b) {
    return pair(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

complex_t inverse(complex_t z) {
    T scale = 1 / magnitude(z);
    return scaled(scaled(conjugate(z), scale), scale);
}

complex_t complex_exp(complex_t z) { return scaled(pair(cos(z.im), sin(z.im)), exp(z.re)); }
complex_t complex_log(complex_t z) { return pair(log(magnitude(z)), atan2(z.im, z.re)); }

// For z other than 0.
complex_t complex_sqrt(complex_t z) {
    T larger = sqrt((magnitude(z) + fabs(z.re)) / 2), smaller = fabs(z.im) / (2 * larger);
    return z.re >= 0 ? pair(larger, copysign(smaller, z.im)) : pair(smaller, copysign(larger, z.im));
}

complex_t complex_sinh(complex_t z) { return pair(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)); }
complex_t complex_cosh(complex_t z) { return pair(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)); }

complex_t complex_tanh(complex_t z) {
    T s = sinh(z.re), c = cos(z.im);
    return scaled(pair(s * cosh(z.re), sin(z.im) * c), 1 / (s * s + c * c));
}
