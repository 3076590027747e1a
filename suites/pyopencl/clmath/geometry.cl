kernel void geometry(global T *dots, global T *lengths, global T *distances,
                     global JOIN(T, 3) *crosses, global JOIN(T, 4) *normals,
                     global const JOIN(T, 4) *x, global const JOIN(T, 4) *y) {
    size_t i = get_global_id(0);
    dots[i] = dot(x[i], y[i]);
    lengths[i] = length(x[i]);
    distances[i] = distance(x[i], y[i]);
    crosses[i] = cross(x[i].xyz, y[i].xyz);
    normals[i] = normalize(x[i]);
}
