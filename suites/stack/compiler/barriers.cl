// The work-items of a group hand a value round a ring, with the barriers in each place where a compiler must find them.
// The ring is in SPACE memory, and SYNC is the barrier.
#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))

int pass_on(SPACE int *ring, int from, int me, int value) {
    ring[me] = value;
    SYNC;
    value = ring[from];
    SYNC;
    return value;
}

kernel void relay(global int4 *z, global const int *x, SPACE int *rings, int rounds) {
    int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    int me = LINEAR(get_local_id, get_local_size), group = LINEAR(get_group_id, get_num_groups);
    int next = (me + 1) % size, previous = (me + size - 1) % size, at = group * size + me;
    SPACE int *ring = rings + RING_FOR_EACH_GROUP * group * size;

    // These stay private across every barrier.
    int value = x[at], total = 0, history[4] = {0, 0, 0, 0};

    ring[me] = value;
    SYNC;
    int mirrored = ring[size - 1 - me];
    SYNC;

    for (int round = 0; round < rounds; round++) {
        for (int hop = 0; hop <= round; hop++) value = pass_on(ring, next, me, value);
        history[round % 4] = value;
        total += value;
    }
    if (group % 2) value = pass_on(ring, previous, me, value);
    z[at] = (int4)(mirrored, value, total, history[me % rounds % 4]);
}
