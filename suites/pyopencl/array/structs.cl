// Arrays whose elements are vectors or structs.

typedef struct { int low, high; } pair;
typedef struct { int low, high, spare; } triple;

// The size of a triple and the offset of each field, as this compiler lays them out.
kernel void triple_layout(global uint *z) {
    triple probe;
    z[0] = sizeof(triple);
    z[1] = (char *)&probe.low - (char *)&probe;
    z[2] = (char *)&probe.high - (char *)&probe;
    z[3] = (char *)&probe.spare - (char *)&probe;
}

kernel void fill_vectors(global float4 *z, float4 value, long n) {
    FOR_EACH(i, n) z[i] = value;
}

// The count comes after the struct, so a driver that miscounts the struct's parts gets it wrong.
kernel void fill_triples(global triple *z, triple value, long n) {
    FOR_EACH(i, n) z[i] = value;
}

kernel void take_pairs(global pair *z, global const pair *x, global const int *places, long n) {
    FOR_EACH(i, n) z[i] = x[places[i]];
}

kernel void put_pairs(global pair *z, global const pair *x, global const int *places, long n) {
    FOR_EACH(i, n) z[places[i]] = x[i];
}

// Changes its parameter, which is a copy: the caller's struct must stay as it was.
int width(pair p) {
    if (p.low > p.high) {
        pair ordered = {p.high, p.low};
        p = ordered;
    }
    return p.high - p.low;
}

kernel void measure_pairs(global int *widths, global pair *z, global const pair *x, long n) {
    FOR_EACH(i, n) {
        pair p = x[i];
        widths[i] = width(p);
        z[i] = p;
    }
}
