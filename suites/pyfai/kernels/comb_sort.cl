// A comb sort in global memory, by a whole work-group. Define ITEM, and KEY(item) to sort by.

// Orders items that are `gap` apart, starting from the even or the odd blocks of `gap` items,
// so that no two work-items touch one item. Returns whether this work-item swapped any.
int comb(global ITEM *items, uint count, uint gap, uint odd)
{
    int swapped = 0;
    for (uint pair = get_local_id(0);; pair += get_local_size(0)) {
        uint i = (pair / gap * 2 + odd) * gap + pair % gap;
        if (i + gap >= count)
            return swapped;
        ITEM first = items[i], second = items[i + gap];
        if (KEY(first) > KEY(second)) {
            items[i] = second;
            items[i + gap] = first;
            swapped = 1;
        }
    }
}

// How often the loop meets its barriers depends on the data, but is the same for the whole group.
void comb_sort(global ITEM *items, uint count, local int *any_swapped)
{
    uint gap = count;
    int unsorted;
    do {
        gap = max(gap * 10 / 13, 1u);
        if (get_local_id(0) == 0)
            *any_swapped = 0;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        int swapped = comb(items, count, gap, 0);
        barrier(CLK_GLOBAL_MEM_FENCE);
        swapped |= comb(items, count, gap, 1);
        if (swapped)
            atomic_or(any_swapped, 1);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        unsorted = gap > 1 || *any_swapped;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (unsorted);
}

// Dimension 1 counts the segments.
kernel void sort_segments(global ITEM *items, global const uint *offsets)
{
    local int any_swapped;
    size_t segment = get_global_id(1);
    comb_sort(items + offsets[segment], offsets[segment + 1] - offsets[segment], &any_swapped);
}
