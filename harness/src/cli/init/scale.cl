// Each work-item multiplies one element.
kernel void scale(global float *z, global const float *x, float factor)
{
    size_t i = get_global_id(0);
    z[i] = factor * x[i];
}
