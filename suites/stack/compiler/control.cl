constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

typedef struct { char tag; int values[3]; short last; } record;

record bumped(const record *given, int at) {
    record r = *given;
    r.values[at] += r.tag;
    return r;
}

int counted(int *calls, int value) {
    ++*calls;
    return value;
}

// `alias` is the same buffer as `cells`. x is from 0 to 999.
kernel void control(global int *z, global const int *xs, global int *cells, global int *alias) {
    size_t i = get_global_id(0);
    int x = xs[i], total = 0, calls = 0, table[37];
    z += 10 * i;

    for (int k = 0; k < 1000; k++) {
        if (k > x % 67) break;
        if (k % 3 == 0) continue;
        total += k;
    }
    z[0] = total;

    total = 0;
    switch (x % 7) {
    case 0: total += 1;
    case 1: total += 2; break;
    case 3: total += 4;
    default: total += 8;
    case 6: total += 16;
    }
    z[1] = total;

    for (int k = 0; k < 37; k++) table[k] = k * x;
    for (int k = 1; k < 37; k++) table[k] += table[k - 1];
    z[2] = table[x % 37];

    z[3] = primes[x % 8] + "OpenCL"[x % 7];

    record r = {-2, {x, 2 * x, 3 * x}, 5}, s = bumped(&r, x % 3);
    z[4] = s.values[x % 3] * s.last + r.values[x % 3];

    bool either = counted(&calls, x & 1) && counted(&calls, x & 2) || counted(&calls, x & 4);
    z[5] = 10 * calls + either;

    cells[i] = x;
    alias[i] += 1;
    z[6] = cells[i];

    total = 0;
    for (int row = 0; row < 40; row++)
        for (int column = 0; column < 25; column++, total++)
            if (25 * row + column == x) goto found;
found:
    z[7] = total;

    uchar narrow = x;
    total = 0;
    do total++; while (++narrow);
    z[8] = total;

    z[9] = -1;
    if (x % 2) return;
    z[9] = x - 500 < 0u;
}

// Division by a constant becomes a multiplication, and unsigned arithmetic wraps.
kernel void integers(global T *z, global const T *xs, global const T *ys) {
    size_t i = get_global_id(0);
    T x = xs[i];
    U a = x, b = ys[i];
    z += 12 * i;
    z[0] = x / 3, z[1] = x / 7, z[2] = x / 16, z[3] = x / 1000000007;
    z[4] = x % 7, z[5] = x % 16, z[6] = x % 1000000007;
    z[7] = a * b, z[8] = a + b < a, z[9] = a * 2 / 2, z[10] = a - b, z[11] = a << 13 ^ a >> 7;
}
