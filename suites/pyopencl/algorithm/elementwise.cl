// Each work-item takes every global-size-th element, so any launch size covers any n.
#define EACH(i, n) for (int i = get_global_id(0); i < (n); i += get_global_size(0))

kernel void linear_combination(float a, global const float *x, float b, global const float *y,
                               global float *z, int n) {
    EACH(i, n) z[i] = a * x[i] + b * y[i];
}

kernel void number_range(global float *z, int start, int stop, int step) {
    int stride = step * (int)get_global_size(0);
    int i = start + step * (int)get_global_id(0);
    if (step > 0) {
        for (; i < stop; i += stride) z[i] = i;
    } else {
        for (; i > stop; i += stride) z[i] = i;
    }
}

kernel void take(global float *z, global const float *x, global const uint *indices, int n) {
    EACH(i, n) z[i] = x[indices[i]];
}

kernel void ramp(global float *z, float start, float step, int n) {
    EACH(i, n) z[i] = start + i * step;
}

kernel void reverse(global float *z, global const float *x, int n) {
    EACH(i, n) z[i] = x[n - 1 - i];
}

kernel void subtract(global float *z, global const float *x, global const float *y, int n) {
    EACH(i, n) z[i] = x[i] - y[i];
}

kernel void if_positive(global float *z, global const float *criterion, global const float *then,
                        global const float *otherwise, int n) {
    EACH(i, n) z[i] = criterion[i] > 0 ? then[i] : otherwise[i];
}

kernel void extremes(global float *larger, global float *smaller, global const float *x,
                     global const float *y, int n) {
    EACH(i, n) {
        larger[i] = fmax(x[i], y[i]);
        smaller[i] = fmin(x[i], y[i]);
    }
}

#ifdef cl_khr_fp64
kernel void float_to_double(global double *z, global const float *x, int n) {
    EACH(i, n) z[i] = x[i];
}

kernel void double_to_float(global float *z, global const double *x, int n) {
    EACH(i, n) z[i] = (float)x[i];
}
#endif
