// Builtins that take a pointer have an overload for each address space.
#define RESULTS 12
#define SECOND_RESULTS(row, part, count)                               \
    out = z + (3 * i + row) * RESULTS;                                 \
    out[0] = modf(x, part), out[1] = *(part);                          \
    out[2] = fract(x, part), out[3] = *(part);                         \
    out[4] = frexp(x, count), out[5] = JOIN(convert_, V)(*(count));    \
    out[6] = remquo(x, (V)(0.75f), count), out[7] = JOIN(convert_, V)(*(count) % 128); \
    out[8] = lgamma_r(x, count), out[9] = JOIN(convert_, V)(*(count)); \
    out[10] = sincos(x, part), out[11] = *(part);

kernel void second_results(global V *z, global const V *xs, global V *far_parts, global INT *far_counts) {
    size_t i = get_global_id(0);
    local V near_part;
    local INT near_count;
    V x = xs[i], part;
    INT count;
    global V *out;
    SECOND_RESULTS(0, &part, &count)
    SECOND_RESULTS(1, &near_part, &near_count)
    SECOND_RESULTS(2, far_parts + i, far_counts + i)
}
