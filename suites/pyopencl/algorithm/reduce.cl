// A reduction in two launches: reduce_groups leaves one partial result for each work-group,
// and one work-group of reduce_partials folds those. Any local size up to MAX_WIDTH will do.
//
// The file before this one says what is reduced:
//   item             the accumulator's type
//   neutral()        the result for no elements
//   combine(a, b)    an associative, commutative operator
//   REDUCE_INPUTS    the first parameters of reduce_groups
//   REDUCE_LOAD(i)   element i as an item

#define MAX_WIDTH 64

// Folds one value from each work-item into *result.
void fold_group(global item *result, local item *values, item own) {
    int lane = get_local_id(0), width = get_local_size(0);
    values[lane] = own;
    for (int distance = MAX_WIDTH / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < distance && lane + distance < width)
            values[lane] = combine(values[lane], values[lane + distance]);
    }
    if (lane == 0) *result = values[0];
}

kernel void reduce_groups(REDUCE_INPUTS global item *partials, int n) {
    local item values[MAX_WIDTH];
    item own = neutral();
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own = combine(own, REDUCE_LOAD(i));
    fold_group(partials + get_group_id(0), values, own);
}

kernel void reduce_partials(global item *result, global const item *partials, int groups) {
    local item values[MAX_WIDTH];
    item own = neutral();
    for (int i = get_local_id(0); i < groups; i += get_local_size(0))
        own = combine(own, partials[i]);
    fold_group(result, values, own);
}
