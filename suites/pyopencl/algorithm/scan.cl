// A prefix scan in three launches, for any local size up to MAX_WIDTH:
//   scan_totals   each work-group folds its `interval` elements into carries[group]
//   scan_carries  one work-group turns those into the value before each interval,
//                 and puts the grand total in carries[groups]
//   scan_write    each work-group scans its interval from its carry, and stores the results
// scan_sequential does the same work in one work-item.
//
// The file before this one says what is scanned:
//   item           the accumulator's type
//   neutral()      the result for no elements
//   combine(a, b)  an associative operator, which need not commute
//   SCAN_INPUTS    the first parameters of every kernel but scan_carries
//   SCAN_OUTPUTS   the next parameters of those that store
//   SCAN_LOAD(i)   element i as an item
//   SCAN_STORE(i, before, through, total)
//                  a statement that takes the scan up to i, that including i, and the total
//   SCAN_STAGED    if defined, scan_write first brings each tile into local memory

#define MAX_WIDTH 64
// A work-group takes a tile at a time, and each work-item one run of that tile.
#define RUN 16
#define TILE ((int)get_local_size(0) * RUN)
#define EACH_IN_RUN(i, base, end) \
    for (int i = base + get_local_id(0) * RUN, stop = min(i + RUN, end); i < stop; i++)

// Takes the fold of each work-item's run. Returns that of *carry and all the runs before this
// one, and moves *carry on past the whole tile.
item scan_runs(local item *sums, item sum, item *carry) {
    int lane = get_local_id(0);
    sums[lane] = sum;
    for (int distance = 1; distance < MAX_WIDTH; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= distance) sum = combine(sums[lane - distance], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    item before = lane > 0 ? combine(*carry, sums[lane - 1]) : *carry;
    *carry = combine(*carry, sums[get_local_size(0) - 1]);
    // The next tile overwrites the sums.
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

kernel void scan_totals(SCAN_INPUTS global item *carries, int n, int interval) {
    local item sums[MAX_WIDTH];
    int start = get_group_id(0) * interval, end = min(start + interval, n);
    item carry = neutral();
    for (int base = start; base < end; base += TILE) {
        item sum = neutral();
        EACH_IN_RUN(i, base, end) sum = combine(sum, SCAN_LOAD(i));
        scan_runs(sums, sum, &carry);
    }
    if (get_local_id(0) == 0) carries[get_group_id(0)] = carry;
}

kernel void scan_carries(global item *carries, int groups) {
    local item sums[MAX_WIDTH];
    item carry = neutral();
    for (int base = 0; base < groups; base += TILE) {
        item sum = neutral();
        EACH_IN_RUN(i, base, groups) sum = combine(sum, carries[i]);
        item before = scan_runs(sums, sum, &carry);
        EACH_IN_RUN(i, base, groups) {
            item through = combine(before, carries[i]);
            carries[i] = before;
            before = through;
        }
    }
    if (get_local_id(0) == 0) carries[groups] = carry;
}

kernel void scan_write(SCAN_INPUTS SCAN_OUTPUTS global const item *carries, int n, int interval) {
    local item sums[MAX_WIDTH];
#ifdef SCAN_STAGED
    local item tile[MAX_WIDTH * RUN];
#endif
    int start = get_group_id(0) * interval, end = min(start + interval, n);
    item carry = carries[get_group_id(0)], total = carries[get_num_groups(0)];
    for (int base = start; base < end; base += TILE) {
#ifdef SCAN_STAGED
        // Neighbouring work-items fetch neighbouring elements, once all are done with the last tile.
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = base + get_local_id(0); i < min(base + TILE, end); i += get_local_size(0))
            tile[i - base] = SCAN_LOAD(i);
        // The global fence is for a scan in place, which stores where a neighbour has loaded.
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#define ELEMENT(i) tile[i - base]
#else
#define ELEMENT(i) SCAN_LOAD(i)
#endif
        item sum = neutral();
        EACH_IN_RUN(i, base, end) sum = combine(sum, ELEMENT(i));
        item before = scan_runs(sums, sum, &carry);
        EACH_IN_RUN(i, base, end) {
            item through = combine(before, ELEMENT(i));
            SCAN_STORE(i, before, through, total);
            before = through;
        }
    }
}

kernel void scan_sequential(SCAN_INPUTS SCAN_OUTPUTS int n) {
    item total = neutral(), before = neutral();
    for (int i = 0; i < n; i++) total = combine(total, SCAN_LOAD(i));
    for (int i = 0; i < n; i++) {
        item through = combine(before, SCAN_LOAD(i));
        SCAN_STORE(i, before, through, total);
        before = through;
    }
}
