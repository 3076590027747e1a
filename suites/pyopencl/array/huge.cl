// One work-item an element. Counts the elements that are not as expected, then replaces each x by factor * x + term.
kernel void audit_and_update(global T *x, global uint *wrong, T expected, T factor, T term, ulong n) {
    size_t i = get_global_id(0);
    if (i >= n) return;
    if (x[i] != expected) atomic_inc(wrong);
    x[i] = factor * x[i] + term;
}
