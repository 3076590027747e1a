// Azimuthal integration as a sparse matrix times the corrected pixels. Follows sums.cl.

// Compressed sparse rows, with a work-group for each. Without `shares`, pixels are not split.
kernel void integrate_csr(global float4 *high, global float4 *low, global const float4 *pixels,
                          global const uint *offsets, global const uint *indices, global const float *shares,
                          local float8 *partial)
{
    size_t bin = get_group_id(0);
    float8 sums = 0;
    for (uint entry = offsets[bin] + get_local_id(0); entry < offsets[bin + 1]; entry += get_local_size(0))
        sums = add_terms(sums, share_of(pixels[indices[entry]], shares ? shares[entry] : 1.0f));
    sums = group_sums(sums, partial);
    if (get_local_id(0) == 0)
        store_sums(sums, high, low, bin);
}

typedef struct {
    int pixel;
    float share;
} table_entry;

// A look-up table with rows of one width, padded with shares of 0, and a work-item for each.
// `steps` is the distance between rows, then between the entries of one row.
kernel void integrate_lut(global float4 *high, global float4 *low, global const float4 *pixels,
                          global const table_entry *table, uint bins, uint width, uint2 steps)
{
    size_t bin = get_global_id(0);
    if (bin >= bins)
        return;
    float8 sums = 0;
    for (uint column = 0; column < width; column++) {
        table_entry entry = table[bin * steps.x + column * steps.y];
        if (entry.share == 0)
            break;
        sums = add_terms(sums, share_of(pixels[entry.pixel], entry.share));
    }
    store_sums(sums, high, low, bin);
}
