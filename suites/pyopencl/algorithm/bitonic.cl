// A bitonic sort of T along the middle axis of an [outer, length, inner] array, where length
// and the local size are powers of two. An index moves with each key and breaks ties.
//
// A position numbers the elements line after line, so that pairs never span two lines.
// Each work-item orders one pair.

#define MAX_WIDTH 64

int address(int position, int length, int inner) {
    int line = position / length;
    return (line / inner * length + position % length) * inner + line % inner;
}

// The lower position of a pair whose members lie `distance` apart.
int lower(int pair, int distance) { return 2 * pair - (pair & (distance - 1)); }

// Runs of `run` elements go up and down in turn, and a whole line goes up.
bool ascends(int position, int length, int run) { return (position & (length - 1) & run) == 0; }

#define ORDER_PAIR(keys, indices, a, b, ascending)                                      \
    do {                                                                                \
        T key_a = keys[a], key_b = keys[b];                                             \
        int index_a = indices[a], index_b = indices[b];                                 \
        if ((key_a > key_b || (key_a == key_b && index_a > index_b)) == (ascending)) {  \
            keys[a] = key_b, keys[b] = key_a;                                           \
            indices[a] = index_b, indices[b] = index_a;                                 \
        }                                                                               \
    } while (0)

// One step of merging runs, for pairs that lie too far apart for a work-group.
kernel void merge_far(global T *keys, global int *indices, int n, int length, int inner,
                      int run, int distance) {
    int low = lower(get_global_id(0), distance);
    if (low >= n) return;
    int a = address(low, length, inner), b = address(low + distance, length, inner);
    ORDER_PAIR(keys, indices, a, b, ascends(low, length, run));
}

// For each run size from first_run to last_run, all the steps that fit in a work-group's block.
kernel void merge_near(global T *keys, global int *indices, int n, int length, int inner,
                       int first_run, int last_run) {
    local T block_keys[2 * MAX_WIDTH];
    local int block_indices[2 * MAX_WIDTH];
    int lane = get_local_id(0), width = get_local_size(0);
    int base = 2 * width * get_group_id(0), count = min(2 * width, n - base);

    for (int slot = lane; slot < count; slot += width) {
        int at = address(base + slot, length, inner);
        block_keys[slot] = keys[at];
        block_indices[slot] = indices[at];
    }
    for (int run = first_run; run <= last_run; run *= 2) {
        for (int distance = min(run / 2, width); distance > 0; distance /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int low = lower(lane, distance);
            if (low < count)
                ORDER_PAIR(block_keys, block_indices, low, low + distance,
                           ascends(base + low, length, run));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = lane; slot < count; slot += width) {
        int at = address(base + slot, length, inner);
        keys[at] = block_keys[slot];
        indices[at] = block_indices[slot];
    }
}
