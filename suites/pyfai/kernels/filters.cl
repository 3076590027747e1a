// Filters that reduce each line of an image to a value. Follows lines.cl.

float add_lanes(float8 v)
{
    float4 four = v.lo + v.hi;
    float2 two = four.lo + four.hi;
    return two.x + two.y;
}

// The sum of the line's chosen values, and their number, for every work-item.
float2 sum_and_count(float8 values, int8 chosen, local float2 *partial)
{
    uint lane = lane_in_line();
    partial[lane] = (float2)(add_lanes(select((float8)0, values, chosen)), -add_lanes(convert_float8(chosen)));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint width = lanes_in_line() / 2; width > 0; width /= 2) {
        if (lane < width)
            partial[lane] += partial[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float2 total = partial[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

// The mean of a sorted line from one quantile to another, given in tenths. Equal quantiles pick one pixel.
// Empty pixels are less than all others and are left out.
kernel void trimmed_mean(global float *means, global const float *sorted, uint2 steps, int2 tenths,
                         float empty, local float2 *partial)
{
    float8 own = load_pixels(sorted, steps);
    int filled = sum_and_count(own, own != empty, partial).y;
    int first = filled * tenths.x / 10, last = max(first, filled * tenths.y / 10 - 1);
    int8 rank = (int)(8 * lane_in_line()) + (int8)(0, 1, 2, 3, 4, 5, 6, 7) - ((int)(8 * lanes_in_line()) - filled);
    float2 total = sum_and_count(own, rank >= first && rank <= last, partial);
    if (lane_in_line() == 0)
        means[line_number()] = filled > 0 ? total.x / total.y : empty;
}

// The mean and the population's deviation, after at most `rounds` of dropping the pixels that lie
// more than `cutoff` deviations below or above the mean.
kernel void clipped_mean(global float2 *results, global const float *image, uint2 steps, uint rounds,
                         float2 cutoff, local float2 *partial)
{
    float8 own = load_pixels(image, steps);
    int8 kept = -1;
    float mean, deviation, count = 0, count_before;
    uint round = 0;
    do {
        float2 total = sum_and_count(own, kept, partial);
        count_before = count;
        count = total.y;
        mean = total.x / count;
        float8 offset = own - mean;
        deviation = sqrt(sum_and_count(offset * offset, kept, partial).x / count);
        kept &= offset >= -cutoff.x * deviation && offset <= cutoff.y * deviation;
    } while (round++ < rounds && count != count_before);
    if (lane_in_line() == 0)
        results[line_number()] = (float2)(mean, deviation);
}
