// Sums and scans that a work-group computes together. Local sizes are powers of two.

// Every work-item gets its group's total.
kernel void tree_sum(global int *totals, global const int *values, local int *partial)
{
    uint lane = get_local_id(0);
    partial[lane] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (lane < width)
            partial[lane] += partial[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    totals[get_global_id(0)] = partial[0];
}

// The last work-item clears the total, so that a device that runs them in order needs both barriers.
kernel void atomic_sum(global int *totals, global const int *values, local int *total)
{
    if (get_local_id(0) == get_local_size(0) - 1)
        *total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, values[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[get_global_id(0)] = *total;
}

// Hillis and Steele's inclusive scan: the distance doubles at each step.
kernel void doubling_scan(global float *scanned, global const float *values, local float *partial)
{
    uint lane = get_local_id(0);
    float sum = values[get_global_id(0)];
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        partial[lane] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= distance)
            sum += partial[lane - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    scanned[get_global_id(0)] = sum;
}

// Blelloch's scan, up a tree and down again, of two values for each work-item.
// Returns the inclusive sums at those two, and leaves the group's total in the tree's last place.
float2 sweep(float2 pair, local float *tree)
{
    uint lane = get_local_id(0), count = 2 * get_local_size(0);
    vstore2(pair, lane, tree);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = 1; span < count; span *= 2) {
        uint right = 2 * span * (lane + 1) - 1;
        if (right < count)
            tree[right] += tree[right - span];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint span = count / 4; span > 0; span /= 2) {
        uint left = 2 * span * (lane + 1) - 1;
        if (left + span < count)
            tree[left + span] += tree[left];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return vload2(lane, tree);
}

kernel void sweep_scan(global float *scanned, global const float *values, local float *tree)
{
    size_t pair = get_global_id(0);
    vstore2(sweep(vload2(pair, values), tree), pair, scanned);
}

// One work-group scans the whole array, a piece at a time, so the barriers lie inside a loop.
kernel void multipass_scan(global float *scanned, global const float *values, local float *tree, uint count)
{
    uint lanes = get_local_size(0);
    float carry = 0;
    for (uint first = 0; first < count / 2; first += lanes) {
        uint pair = first + get_local_id(0);
        vstore2(carry + sweep(vload2(pair, values), tree), pair, scanned);
        carry += tree[2 * lanes - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
