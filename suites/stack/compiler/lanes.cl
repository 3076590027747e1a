// Moves lanes of T about. U is the unsigned type of the same size.
#define V(lanes) JOIN(T, lanes)

#define SHUFFLE(FROM, TO)                                                                       \
    if (from == FROM) {                                                                         \
        V(FROM) a = vload##FROM(i, x), b = vload##FROM(i, y);                                   \
        vstore##TO(shuffle(a, vload##TO(i, masks)), i, of_one);                                 \
        vstore##TO(shuffle2(a, b, vload##TO(i, masks)), i, of_two);                             \
    }

kernel void shuffles(int from, global T *of_one, global T *of_two, global const T *x, global const T *y, global const U *masks) {
    size_t i = get_global_id(0);
    SHUFFLE(2, 8) SHUFFLE(4, 4) SHUFFLE(8, 2) SHUFFLE(16, 16)
}

kernel void swizzles(global V(16) *z, global const V(16) *x) {
    V(16) v = x[get_global_id(0)], changed = v;
    V(3) three = v.s5a1;
    z += 4 * get_global_id(0);
    z[0] = (V(16))(v.odd, v.even);
    z[1] = (V(16))(v.hi.lo, v.lo.hi.wzyx, v.sFe, v.s33, three.zxy, three.hi.x);
    changed.even = v.hi;
    changed.sb1 = v.s02;
    changed.hi.hi.w = three.y;
    z[2] = changed;
    z[3] = (V(16))(v.s7);
}

// vloadN and vstoreN need only the alignment of one lane, so every pointer is moved on by `shift`.
#define ROOM (2 * 16 + 3)
#define THROUGH(LANES)                                                  \
    if (lanes == LANES) {                                               \
        vstore##LANES(vload##LANES(1, fixed + shift), 1, own + shift);  \
        vstore##LANES(vload##LANES(1, own + shift), 1, near + shift);   \
        vstore##LANES(vload##LANES(1, near + shift), 0, z + shift);     \
        vstore##LANES(vload##LANES(1, x + shift), 3, z + shift);        \
    }

kernel void spaces(int lanes, int shift, global T *z, constant T *fixed, global const T *x) {
    local T near[ROOM];
    T own[ROOM];
    THROUGH(2) THROUGH(3) THROUGH(4) THROUGH(8) THROUGH(16)
}

kernel void arguments(global T *z, char before, T v1, V(2) v2, V(3) v3, char between, V(4) v4, V(8) v8, V(16) v16) {
    z[0] = v1;
    vstore2(v2, 0, z + 1);
    vstore3(v3, 0, z + 3);
    vstore4(v4, 0, z + 6);
    vstore8(v8, 0, z + 10);
    vstore16(v16, 0, z + 18);
    z[34] = before + between;
}
