// Arithmetic between an A and a B, promoted to R.
// Each result has six rows: array with array, array with scalar and scalar with array, then the same with the sides swapped.

#define FORMS 6
#define OPERANDS(i)                                 \
    R left[FORMS] = {x[i], x[i], s, y[i], y[i], t}; \
    R right[FORMS] = {y[i], t, y[i], x[i], s, x[i]}

kernel void add_subtract(global R *sums, global R *differences,
                         global const A *x, global const B *y, A s, B t, long n) {
    FOR_EACH(i, n) {
        OPERANDS(i);
        for (int form = 0; form < FORMS; form++) {
            sums[form * n + i] = left[form] + right[form];
            differences[form * n + i] = left[form] - right[form];
        }
    }
}

#if FLOATING
kernel void multiply_divide_power(global R *products, global R *quotients, global R *powers,
                                  global const A *x, global const B *y, A s, B t, long n) {
    FOR_EACH(i, n) {
        OPERANDS(i);
        for (int form = 0; form < FORMS; form++) {
            products[form * n + i] = left[form] * right[form];
            quotients[form * n + i] = left[form] / right[form];
            powers[form * n + i] = pow(left[form], right[form]);
        }
    }
}
#endif
