// For cases that are about the runtime, and only need some kernel to run.
kernel void add(global float *z, global const float *x, global const float *y) {
    size_t i = get_global_id(0);
    z[i] = x[i] + y[i];
}
