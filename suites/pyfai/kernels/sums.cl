// Four sums at once in double-word arithmetic. Follows error_free.cl.
// They are a float8: the four nearest floats, then the four remainders.
#define NEAREST(sums) (sums).lo
#define REMAINDER(sums) (sums).hi

float8 add_sums(float8 a, float8 b)
{
    float4 rough = NEAREST(a) + NEAREST(b);
    float4 rest = SUM_ERROR(NEAREST(a), NEAREST(b), rough) + (REMAINDER(a) + REMAINDER(b));
    float4 nearest = rough + rest;
    return (float8)(nearest, ORDERED_SUM_ERROR(rough, rest, nearest));
}

float8 add_terms(float8 sums, float4 terms)
{
    return add_sums(sums, (float8)(terms, (float4)0));
}

// What a share of a corrected pixel adds to a bin.
float4 share_of(float4 pixel, float share)
{
    return pixel * (float4)(share, share * share, share, share);
}

// The sums of the whole work-group, whose size is a power of two, for every work-item.
float8 group_sums(float8 own, local float8 *partial)
{
    uint lane = get_local_id(0);
    partial[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (lane < width)
            partial[lane] = add_sums(partial[lane], partial[lane + width]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float8 total = partial[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

void store_sums(float8 sums, global float4 *high, global float4 *low, size_t bin)
{
    high[bin] = NEAREST(sums);
    low[bin] = REMAINDER(sums);
}
