kernel void array_to_array(global float *z, global const float *x, global const float *y, long n) {
    FOR_EACH(i, n) z[i] = pow(x[i], y[i]);
}

kernel void array_to_scalar(global float *z, global const float *x, float s, long n) {
    FOR_EACH(i, n) z[i] = pow(x[i], s);
}

kernel void scalar_to_array(global float *z, global const float *x, float s, long n) {
    FOR_EACH(i, n) z[i] = pow(s, x[i]);
}
