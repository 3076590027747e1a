// Comparisons, logic and choices on reals of type T. A truth value is a char, 0 or 1.

#define COMPARE(z, a, b)            \
    (z)[i] = (a) == (b);            \
    (z)[n + i] = (a) != (b);        \
    (z)[2 * n + i] = (a) <= (b);    \
    (z)[3 * n + i] = (a) < (b);     \
    (z)[4 * n + i] = (a) >= (b);    \
    (z)[5 * n + i] = (a) > (b)

// Six rows each for array with array, array with scalar and scalar with array.
kernel void compare(global char *z, global const T *x, global const T *y, T s, long n) {
    FOR_EACH(i, n) {
        COMPARE(z, x[i], y[i]);
        COMPARE(z + 6 * n, x[i], s);
        COMPARE(z + 12 * n, s, y[i]);
    }
}

kernel void compare_truths(global char *z, char s, global const char *x, long x0, long n) {
    FOR_EACH(i, n) {
        COMPARE(z, s, x[x0 + i]);
    }
}

kernel void logic(global char *z, global const T *x, global const T *y, T s, long n) {
    FOR_EACH(i, n) {
        z[i] = x[i] && y[i];
        z[n + i] = x[i] || y[i];
        z[2 * n + i] = x[i] && s;
        z[3 * n + i] = x[i] || s;
        z[4 * n + i] = !x[i];
    }
}

// An operand comes in three kinds: an array, a scalar argument, and a scalar in device memory, here x[n].
// The results are indexed [kind of x][kind of y][i].
#define KINDS(x, s) {x[i], s, x[n]}
#define FOR_KINDS(a, b) for (int a = 0; a < 3; a++) for (int b = 0; b < 3; b++)

kernel void choose(global T *z, global const T *criterion, T limit,
                   global const T *x, global const T *y, T s, T t, long n) {
    FOR_EACH(i, n) {
        T then[3] = KINDS(x, s), otherwise[3] = KINDS(y, t);
        char holds = criterion[i] < limit;
        FOR_KINDS(a, b) z[(3 * a + b) * n + i] = holds > 0 ? then[a] : otherwise[b];
    }
}

// Unlike fmax and fmin, these give NaN if either operand is NaN.
kernel void extremes(global T *greater, global T *lesser, global const T *x, global const T *y, T s, T t, long n) {
    FOR_EACH(i, n) {
        T left[3] = KINDS(x, s), right[3] = KINDS(y, t);
        FOR_KINDS(a, b) {
            bool unordered = isnan(left[a]) || isnan(right[b]);
            greater[(3 * a + b) * n + i] = unordered ? (T)NAN : fmax(left[a], right[b]);
            lesser[(3 * a + b) * n + i] = unordered ? (T)NAN : fmin(left[a], right[b]);
        }
    }
}
