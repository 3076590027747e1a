// Sigma clipping of each ring of a CSR matrix, with a work-group for each. Follows sums.cl.

#define NO_LIMIT 0x1p30f

// By products and not a quotient, so that the host can repeat each decision to the bit.
bool within(float4 pixel, float2 limits)
{
    return pixel.w > 0 && pixel.x >= limits.x * pixel.z && pixel.x <= limits.y * pixel.z;
}

// The cutoff beyond which one of `count` normal values is not expected.
float chauvenet_cutoff(float count)
{
    return sqrt(2 * log(fmax(count * 0.39894228f, 1.0f)));
}

// Narrows the limits on a pixel's intensity at most `cycles` times, or until no more pixels drop out.
// The deviation comes from the pixels' scatter if `azimuthal`, else from their variances.
// `history` gets (lower limit, upper limit, mean, deviation) for each of cycles + 1 rounds of each ring.
kernel void sigma_clip(global float4 *high, global float4 *low, global float4 *history,
                       global const float4 *pixels, global const uint *offsets, global const uint *indices,
                       global const float *shares, uint cycles, float least_cutoff, char chauvenet,
                       char azimuthal, local float8 *partial)
{
    size_t bin = get_group_id(0), bins = get_num_groups(0);
    uint first = offsets[bin] + get_local_id(0), end = offsets[bin + 1], lanes = get_local_size(0);
    float2 limits = (float2)(-NO_LIMIT, NO_LIMIT);
    float8 sums;
    float4 record;
    float count = -1, count_before;
    uint round = 0;
    do {
        sums = 0;
        for (uint entry = first; entry < end; entry += lanes) {
            float4 pixel = pixels[indices[entry]];
            if (within(pixel, limits))
                sums = add_terms(sums, share_of(pixel, shares[entry]));
        }
        sums = group_sums(sums, partial);
        float4 total = NEAREST(sums);
        float mean = total.w > 0 ? total.x / total.z : 0;

        float8 squares = 0;
        for (uint entry = first; entry < end; entry += lanes) {
            float4 pixel = pixels[indices[entry]];
            float2 weighted = shares[entry] * (float2)(pixel.x - mean * pixel.z, pixel.z);
            if (within(pixel, limits))
                squares = add_terms(squares, (float4)(weighted * weighted, 1, 0));
        }
        float4 scatter = NEAREST(group_sums(squares, partial));
        count_before = count;
        count = scatter.z;
        float deviation = count > 0 ? sqrt((azimuthal ? scatter.x : total.y) / scatter.y) : 0;

        record = (float4)(limits, mean, deviation);
        if (get_local_id(0) == 0)
            history[round * bins + bin] = record;
        float reach = deviation * fmax(least_cutoff, chauvenet ? chauvenet_cutoff(count) : 0);
        limits = (float2)(fmax(limits.x, mean - reach), fmin(limits.y, mean + reach));
    } while (round++ < cycles && count != count_before);

    if (get_local_id(0) == 0) {
        for (; round <= cycles; round++)
            history[round * bins + bin] = record;
        store_sums(sums, high, low, bin);
    }
}
