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

#define MAX_WIDTH 64
// A work-group holds a tile in local memory, of which each work-item scans one run.
#define RUN 16
#define MAX_TILE (MAX_WIDTH * RUN)
#define TILE ((int)get_local_size(0) * RUN)
// Neighbouring work-items take neighbouring slots, so that global accesses coalesce.
#define EACH_SLOT(slot) for (int slot = get_local_id(0); slot < TILE; slot += get_local_size(0))

// Leaves in sums[lane] the fold of the tile up to the end of that lane's run.
void scan_runs(local const item *tile, local item *sums) {
    int lane = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    item sum = neutral();
    for (int k = 0; k < RUN; k++) sum = combine(sum, tile[lane * RUN + k]);
    sums[lane] = sum;
    for (int distance = 1; distance < MAX_WIDTH; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= distance) sum = combine(sums[lane - distance], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Replaces each slot by the fold of `carry` and the slots before it, up to and including
// one slot past the tile. Returns that last one, the next tile's carry.
item scan_tile(local item *tile, local item *sums, item carry) {
    int lane = get_local_id(0);
    scan_runs(tile, sums);
    if (lane > 0) carry = combine(carry, sums[lane - 1]);
    for (int k = 0; k < RUN; k++) {
        item element = tile[lane * RUN + k];
        tile[lane * RUN + k] = carry;
        carry = combine(carry, element);
    }
    if ((lane + 1) * RUN == TILE) tile[TILE] = carry;
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile[TILE];
}

kernel void scan_totals(SCAN_INPUTS global item *carries, int n, int interval) {
    local item tile[MAX_TILE], sums[MAX_WIDTH];
    int start = get_group_id(0) * interval, end = min(start + interval, n);
    item total = neutral();
    for (int base = start; base < end; base += TILE) {
        EACH_SLOT(slot) {
            int i = base + slot;
            tile[slot] = i < end ? SCAN_LOAD(i) : neutral();
        }
        scan_runs(tile, sums);
        total = combine(total, sums[get_local_size(0) - 1]);
    }
    if (get_local_id(0) == 0) carries[get_group_id(0)] = total;
}

kernel void scan_carries(global item *carries, int groups) {
    local item tile[MAX_TILE + 1], sums[MAX_WIDTH];
    item carry = neutral();
    for (int base = 0; base < groups; base += TILE) {
        EACH_SLOT(slot) tile[slot] = base + slot < groups ? carries[base + slot] : neutral();
        carry = scan_tile(tile, sums, carry);
        EACH_SLOT(slot) if (base + slot < groups) carries[base + slot] = tile[slot];
    }
    if (get_local_id(0) == 0) carries[groups] = carry;
}

kernel void scan_write(SCAN_INPUTS SCAN_OUTPUTS global const item *carries, int n, int interval) {
    local item tile[MAX_TILE + 1], sums[MAX_WIDTH];
    int start = get_group_id(0) * interval, end = min(start + interval, n);
    item carry = carries[get_group_id(0)];
    for (int base = start; base < end; base += TILE) {
        EACH_SLOT(slot) {
            int i = base + slot;
            tile[slot] = i < end ? SCAN_LOAD(i) : neutral();
        }
        carry = scan_tile(tile, sums, carry);
        EACH_SLOT(slot) {
            int i = base + slot;
            if (i < end) SCAN_STORE(i, tile[slot], tile[slot + 1], carries[get_num_groups(0)]);
        }
        // The next tile overwrites slots that neighbours have just read.
        barrier(CLK_LOCAL_MEM_FENCE);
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
