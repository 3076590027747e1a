// Values of type T go through half in each address space. The aligned forms of 3 lanes step by four.
#define THROUGH(space, room, row)                                                   \
    vstore_half(x[0], 1, (space half *)room);                                       \
    vstorea_half3(vload3(0, x + 1), 1, (space half *)room);                         \
    vstore_half4(vload4(1, x), 2, (space half *)room);                              \
    LOAD((space half *)room, row)

#define LOAD(halves, row)                                     \
    z[8 * row] = vload_half(1, halves);                       \
    vstore3(vloada_half3(1, halves), 0, z + 8 * row + 1);     \
    vstore4(vload_half4(2, halves), 2 * row + 1, z);

kernel void through(global float *z, global const T *x, global ushort4 *far, constant half *fixed) {
    size_t i = get_global_id(0);
    local ushort4 near[3];
    ushort4 own[3];
    z += 32 * i, x += 8 * i, far += 3 * i, fixed += 12 * i;
    THROUGH(global, far, 0) THROUGH(local, near, 1) THROUGH(private, own, 2) LOAD(fixed, 3)
}
