// (p x) / (q y), for each of four types, in the rows of z. The products keep their type, and the quotient is an R.

#define QUOTIENT(T, x) ((R)(T)((T)p * x[i]) / (R)(T)((T)q * x[n - 1 - i]))

kernel void divide_multiples(global R *z, global const char *i8, global const int *i32, global const long *i64,
                             global const float *f32, int p, int q, long n) {
    FOR_EACH(i, n) {
        z[i] = QUOTIENT(char, i8);
        z[n + i] = QUOTIENT(int, i32);
        z[2 * n + i] = QUOTIENT(long, i64);
        z[3 * n + i] = QUOTIENT(float, f32);
    }
}
