// From a detector's raw pixels, of type RAW, to what integration adds up; and from sums to a curve.
// A corrected pixel, like a sum of them, is (signal, variance, normalisation, count).
#pragma OPENCL FP_CONTRACT OFF

// The bits of `corrections`, as in correction.part.
enum {
    MASK = 1, DUMMY = 2, DARK = 4, FLAT = 8, SOLID_ANGLE = 16, POLARISATION = 32, ABSORPTION = 64,
    POISSON = 128, VARIANCE = 256, UNWEIGHTED = 512
};

// `dummy` is the value that marks a bad pixel, and how far from it still counts. A bad pixel gives zeros.
kernel void correct(global float4 *pixels, uint count, uint corrections, global const RAW *raw,
                    global const char *mask, global const float *dark, global const float *flat,
                    global const float *solid_angle, global const float *polarisation,
                    global const float *absorption, global const float *given_variance,
                    float2 dummy, float factor)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float reading = raw[i];
    float offset = corrections & DARK ? dark[i] : 0;
    float signal = reading - offset, variance = 0, norm = factor;
    if (corrections & POISSON)
        variance = fmax(reading, 1.0f) + offset;
    if (corrections & VARIANCE)
        variance = given_variance[i];
    if (corrections & FLAT)
        norm *= flat[i];
    if (corrections & SOLID_ANGLE)
        norm *= solid_angle[i];
    if (corrections & POLARISATION)
        norm *= polarisation[i];
    if (corrections & ABSORPTION)
        norm *= absorption[i];

    float4 pixel = (float4)(signal, variance, norm, 1);
    bool bad = ((corrections & MASK) && mask[i])
        || ((corrections & DUMMY) && fabs(reading - dummy.x) <= dummy.y)
        || !all(isfinite(pixel)) || norm <= 0;
    if (corrections & UNWEIGHTED)
        pixel = (float4)(signal / norm, variance / (norm * norm), 1, 1);
    pixels[i] = bad ? (float4)0 : pixel;
}

// The intensity and its error, or `empty` where nothing was counted.
kernel void average(global float2 *curve, uint count, global const float4 *sums, float empty)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float4 sum = sums[i];
    curve[i] = sum.w > 0 ? (float2)(sum.x, sqrt(sum.y)) / sum.z : (float2)empty;
}
