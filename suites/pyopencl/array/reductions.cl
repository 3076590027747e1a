// Reductions and a scan of an array of T, accumulated in R, for work-groups of any size.

enum { ANY, ALL, SUM, DOT, MAX_OF, MIN_OF };

R neutral(int op) {
#if FLOATING
    if (op == MAX_OF) return -INFINITY;
    if (op == MIN_OF) return INFINITY;
#endif
    return op == ALL;
}

R combine(int op, R a, R b) {
    switch (op) {
    case ANY: return a || b;
    case ALL: return a && b;
#if FLOATING
    case MAX_OF: return isnan(a) || isnan(b) ? (R)NAN : fmax(a, b);
    case MIN_OF: return isnan(a) || isnan(b) ? (R)NAN : fmin(a, b);
#endif
    default: return a + b;
    }
}

// Leaves in shared[0] the combination of every work-item's value.
void combine_group(int op, R value, local R *shared) {
    uint me = get_local_id(0);
    shared[me] = value;
    for (uint live = get_local_size(0); live > 1; live = (live + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < live / 2) shared[me] = combine(op, shared[me], shared[me + (live + 1) / 2]);
    }
}

// The first stage: one partial result for each work-group. Only DOT reads y.
kernel void reduce(global R *partials, int op, global const T *x, global const T *y, long n, local R *shared) {
    R value = neutral(op);
    FOR_EACH(i, n) value = combine(op, value, op == DOT ? (R)(x[i] * y[i]) : (R)x[i]);
    combine_group(op, value, shared);
    if (get_local_id(0) == 0) partials[get_group_id(0)] = shared[0];
}

// The second stage, in one work-group. z[0] is the result, and z[1] the result with an initial value.
kernel void conclude(global R *z, int op, global const R *partials, long n, R initial, local R *shared) {
    R value = neutral(op);
    FOR_EACH(i, n) value = combine(op, value, partials[i]);
    combine_group(op, value, shared);
    if (get_local_id(0) == 0) {
        z[0] = shared[0];
        z[1] = combine(op, initial, shared[0]);
    }
}

// Running sums, in one work-group: each work-item totals a stretch, and starts again from the totals before its own.
kernel void running_sums(global R *z, global const T *x, long n, local R *totals) {
    long me = get_local_id(0), stretch = (n + get_local_size(0) - 1) / get_local_size(0);
    long first = me * stretch, last = min(n, first + stretch);
    R total = 0;
    for (long i = first; i < last; i++) total += (R)x[i];
    totals[me] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    R before = 0;
    for (long other = 0; other < me; other++) before += totals[other];
    total = 0;
    for (long i = first; i < last; i++) {
        total += (R)x[i];
        z[i] = before + total;
    }
}
