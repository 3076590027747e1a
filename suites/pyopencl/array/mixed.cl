// Arithmetic between a real A and a complex B, promoted to complex_t. Each result has six rows:
// array with array, array with scalar and scalar with array, with the real on the left and then on the right.

kernel void mixed(global complex_t *sums, global complex_t *differences, global complex_t *products,
                  global complex_t *quotients, global complex_t *powers,
                  global const A *x, global const B *y, A s, B t, long n) {
    FOR_EACH(i, n) {
        for (int form = 0; form < 6; form++) {
            bool real_first = form < 3;
            R a = form == 2 || form == 4 ? s : x[i];
            complex_t b = form == 1 || form == 5 ? PROMOTED(t) : PROMOTED(y[i]);
            long at = form * n + i;
            sums[at] = c_make(a + b.re, b.im);
            differences[at] = real_first ? c_make(a - b.re, -b.im) : c_make(b.re - a, b.im);
            products[at] = c_scale(b, a);
            quotients[at] = real_first ? c_divide(c_make(a, 0), b) : c_over_real(b, a);
            powers[at] = c_exp(real_first ? c_scale(b, log(a)) : c_scale(c_log(b), a));
        }
    }
}
