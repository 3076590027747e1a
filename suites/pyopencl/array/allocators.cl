// Work on memory from an allocator: floats made on the device, longs from the host, and their sum as an R.

kernel void ramp(global float *z, float first, long n) {
    FOR_EACH(i, n) z[i] = first + (float)i;
}

kernel void shift(global long *z, global const long *x, long term, long n) {
    FOR_EACH(i, n) z[i] = x[i] + term;
}

kernel void add(global R *z, global const float *x, global const long *y, long n) {
    FOR_EACH(i, n) z[i] = (R)x[i] + (R)y[i];
}
