// And, or and xor of a and b, in three rows of z.
#define OPERATE(z, a, b)                \
    (z)[i] = (a) & (b);                 \
    (z)[n + i] = (a) | (b);             \
    (z)[2 * n + i] = (a) ^ (b)

// `results`, of the wider type R, has those rows for array with array, array with scalar and scalar with array.
// `updated` is the same buffer as `before`, whose rows are combined in place with the array and then with the scalar.
#define BITWISE(A, B, R)                                                                             \
    kernel void bitwise_##A##_##B(global R *results, global A *updated, global const A *before,      \
                                  global A *inverted, global const A *x, global const B *y,          \
                                  A s, B t, long n) {                                                \
        FOR_EACH(i, n) {                                                                             \
            OPERATE(results, x[i], y[i]);                                                            \
            OPERATE(results + 3 * n, x[i], t);                                                       \
            OPERATE(results + 6 * n, s, y[i]);                                                       \
            for (int row = 0; row < 6; row += 3) {                                                   \
                B b = row == 0 ? y[i] : t;                                                           \
                long at = row * n + i;                                                               \
                updated[at] = before[at] & b;                                                        \
                updated[at + n] = before[at + n] | b;                                                \
                updated[at + 2 * n] = before[at + 2 * n] ^ b;                                        \
            }                                                                                        \
            inverted[i] = ~x[i];                                                                     \
        }                                                                                            \
    }

BITWISE(char, char, char)   BITWISE(char, short, short)  BITWISE(char, int, int)  BITWISE(char, long, long)
BITWISE(short, char, short) BITWISE(short, short, short) BITWISE(short, int, int) BITWISE(short, long, long)
BITWISE(int, char, int)     BITWISE(int, short, int)     BITWISE(int, int, int)   BITWISE(int, long, long)
BITWISE(long, char, long)   BITWISE(long, short, long)   BITWISE(long, int, long) BITWISE(long, long, long)

kernel void narrow(global char *i8, global short *i16, global int *i32, global const long *x, long n) {
    FOR_EACH(i, n) {
        i8[i] = (char)x[i];
        i16[i] = (short)x[i];
        i32[i] = (int)x[i];
    }
}
