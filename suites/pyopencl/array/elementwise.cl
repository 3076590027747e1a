// Simple operations on n elements of type T. Where x0 follows x, the elements start there, as a slice's do.

kernel void fill(global T *z, long z0, T value, long n) {
    FOR_EACH(i, n) z[z0 + i] = value;
}

kernel void copy(global T *z, long z0, global const T *x, long x0, long n) {
    FOR_EACH(i, n) z[z0 + i] = x[x0 + i];
}

kernel void affine(global T *z, long z0, global const T *x, long x0, T factor, T term, long n) {
    FOR_EACH(i, n) z[z0 + i] = factor * x[x0 + i] + term;
}

kernel void subtract(global T *z, global const T *x, long x0, global const T *y, long y0, long n) {
    FOR_EACH(i, n) z[i] = x[x0 + i] - y[y0 + i];
}

kernel void add(global T *z, global const T *x, global const T *y, long n) {
    FOR_EACH(i, n) z[i] = x[i] + y[i];
}

kernel void multiply(global T *z, global const T *x, global const T *y, long n) {
    FOR_EACH(i, n) z[i] = x[i] * y[i];
}

kernel void over_scalar(global T *z, global const T *x, T s, long n) {
    FOR_EACH(i, n) z[i] = x[i] / s;
}

kernel void scalar_over(global T *z, global const T *x, T s, long n) {
    FOR_EACH(i, n) z[i] = s / x[i];
}

kernel void below(global T *z, global const T *x, T limit, long n) {
    FOR_EACH(i, n) z[i] = x[i] < limit;
}

// The four operators, in rows of z, with a right operand that is one element of a buffer.
kernel void with_element(global T *z, global const T *x, global const T *s, long s0, long n) {
    FOR_EACH(i, n) {
        z[i] = x[i] + s[s0];
        z[n + i] = x[i] - s[s0];
        z[2 * n + i] = x[i] * s[s0];
        z[3 * n + i] = x[i] / s[s0];
    }
}
