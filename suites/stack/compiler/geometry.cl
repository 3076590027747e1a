#define MEASURE(LANES)                                                        \
    if (lanes == LANES) {                                                     \
        dots[i] = dot(vload##LANES(i, x), vload##LANES(i, y));                \
        lengths[i] = length(vload##LANES(i, x));                              \
        distances[i] = distance(vload##LANES(i, x), vload##LANES(i, y));      \
        vstore##LANES(normalize(vload##LANES(i, x)), i, normals);             \
    }

kernel void measure(int lanes, global T *dots, global T *lengths, global T *distances, global T *normals,
                    global JOIN(T, 4) *crosses, global const T *x, global const T *y) {
    size_t i = get_global_id(0);
    MEASURE(1) MEASURE(2) MEASURE(3) MEASURE(4)
    if (lanes == 4) crosses[i] = cross(vload4(i, x), vload4(i, y));
}
