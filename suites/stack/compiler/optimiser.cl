// Each result changes under a transformation that is right for real numbers and wrong for IEEE 754.
#pragma OPENCL FP_CONTRACT OFF

kernel void algebra(global T *z, global const T *xs, global const T *ys, global const T *ws) {
    size_t i = get_global_id(0);
    T x = xs[i], y = ys[i], w = ws[i], sum = 0;
    z += 16 * i;
    z[0] = (x + y) - x;
    z[1] = (x * y) * w;
    z[2] = x * w + y * w;
    z[3] = x * y + w;
    z[4] = (x + 3) - 3;
    z[5] = x * 0;
    z[6] = x + 0;
    z[7] = 0 - x;
    z[8] = x - x;
    z[9] = -(x - y);
    z[10] = x != x;
    z[11] = !(x < y);
    z[12] = x < y ? x : y;
    z[13] = fabs(x) == INFINITY;
    for (int k = 0; k < 8; k++) sum += xs[i & ~7 | k];
    z[14] = sum;
    z[15] = x * (T)0x1p-30f * (T)0x1p30f;
}

kernel void divide(global T *z, global const T *xs, global const T *ys) {
    size_t i = get_global_id(0);
    T x = xs[i], y = ys[i];
    z += 5 * i;
    z[0] = x / y;
    z[1] = (x + 1) / y;
    z[2] = x / 3;
    z[3] = x / 49;
    z[4] = sqrt(fabs(x));
}
