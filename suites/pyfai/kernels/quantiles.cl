// Integrates the pixels of each ring that lie between two weighted quantiles of intensity.
// A work-group takes a row of a CSR matrix. Follows sums.cl, and comb_sort.cl for float4.

// The running sum of `own` through the work-group. The last place of `partial` keeps the total.
uint group_scan(uint own, local uint *partial)
{
    uint lane = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        if (lane >= distance)
            own += partial[lane - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        partial[lane] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return own;
}

// `sorted` gets (intensity, entry of the matrix, weight, running weight), in order within each row.
// Weights are whole numbers and quantiles are in tenths, so that no rounding decides which pixels count.
kernel void integrate_quantiles(global float4 *high, global float4 *low, global float4 *sorted,
                                global const float4 *pixels, global const uint *offsets,
                                global const uint *indices, global const float *shares, uint2 tenths,
                                local float8 *partial, local uint *running)
{
    local int any_swapped;
    size_t bin = get_group_id(0);
    uint start = offsets[bin], end = offsets[bin + 1], lane = get_local_id(0), lanes = get_local_size(0);
    for (uint entry = start + lane; entry < end; entry += lanes) {
        float4 pixel = pixels[indices[entry]];
        float weight = ceil(256 * share_of(pixel, shares[entry]).z);
        sorted[entry] = (float4)(pixel.w > 0 ? pixel.x / pixel.z : 0, entry, weight, 0);
    }
    comb_sort(sorted + start, end - start, &any_swapped);

    uint total = 0;
    for (uint piece = start; piece < end; piece += lanes) {
        uint place = piece + lane;
        uint so_far = total + group_scan(place < end ? (uint)sorted[place].z : 0, running);
        if (place < end)
            sorted[place].w = so_far;
        total += running[lanes - 1];
    }

    float8 sums = 0;
    for (uint place = start + lane; place < end; place += lanes) {
        uint4 item = convert_uint4_sat(sorted[place]);
        if (10 * item.w >= tenths.x * total && 10 * (item.w - item.z) <= tenths.y * total)
            sums = add_terms(sums, share_of(pixels[indices[item.y]], shares[item.y]));
    }
    sums = group_sums(sums, partial);
    if (lane == 0)
        store_sums(sums, high, low, bin);
}
