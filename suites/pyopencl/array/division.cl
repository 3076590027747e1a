// True division between every pair of types, in the precision R. `wide` is an R, and `cwide` a complex_t.

#define REALS 8
#define COMPLEXES 2
#define TYPES (REALS + COMPLEXES)

#define ARRAYS                                                                                    \
    global const uchar *u8, global const ushort *u16, global const uint *u32,                     \
    global const char *i8, global const short *i16, global const int *i32,                        \
    global const float *f32, global const R *wide, global const cfloat *c64, global const complex_t *cwide
#define SCALARS                                                                     \
    uchar s_u8, ushort s_u16, uint s_u32, char s_i8, short s_i16, int s_i32,        \
    float s_f32, R s_wide, cfloat s_c64, complex_t s_cwide

// One value of each type, promoted. The reals come first, and have no imaginary part.
typedef struct { R re[TYPES], im[TYPES]; } operands;

#define ELEMENTS(i)                                                                               \
    {{u8[i], u16[i], u32[i], i8[i], i16[i], i32[i], f32[i], wide[i], c64[i].re, cwide[i].re},     \
     {0, 0, 0, 0, 0, 0, 0, 0, c64[i].im, cwide[i].im}}
#define SCALAR_VALUES                                                                 \
    {{s_u8, s_u16, s_u32, s_i8, s_i16, s_i32, s_f32, s_wide, s_c64.re, s_cwide.re},   \
     {0, 0, 0, 0, 0, 0, 0, 0, s_c64.im, s_cwide.im}}

// As functions, these leave an LLVM intrinsic behind that Oclgrind 21.10 cannot run.
#define OPERAND(all, type) c_make((all)->re[type], (all)->im[type])
#define OVER_OPERAND(z, all, type) ((type) < REALS ? c_over_real(z, (all)->re[type]) : c_divide(z, OPERAND(all, type)))

// The results are indexed [left type][right type][form][i], where the forms are array by array, array by scalar and
// scalar by array. The divisors run backwards, so that a type divided by itself does not give 1.
kernel void divide(global R *real_by_real, global complex_t *real_by_complex, global complex_t *complex_by_any,
                   ARRAYS, SCALARS, long n) {
    operands scalars = SCALAR_VALUES;
    FOR_EACH(i, n) {
        operands dividends = ELEMENTS(i), divisors = ELEMENTS(n - 1 - i);
        for (int form = 0; form < 3; form++) {
            const operands *left = form == 2 ? &scalars : &dividends;
            const operands *right = form == 1 ? &scalars : &divisors;
            for (int a = 0; a < TYPES; a++) {
                for (int b = 0; b < TYPES; b++) {
                    if (a >= REALS)
                        complex_by_any[(((a - REALS) * TYPES + b) * 3 + form) * n + i] =
                            OVER_OPERAND(OPERAND(left, a), right, b);
                    else if (b >= REALS)
                        real_by_complex[((a * COMPLEXES + b - REALS) * 3 + form) * n + i] =
                            c_divide(OPERAND(left, a), OPERAND(right, b));
                    else
                        real_by_real[((a * REALS + b) * 3 + form) * n + i] = left->re[a] / right->re[b];
                }
            }
        }
    }
}

// Each z_ is the same buffer as its x_, indexed [right type][form][i]; the forms are by array and by scalar.
// The quotient keeps the dividend's type, so no integer is divided in place, and no real by a complex number.
kernel void divide_in_place(global float *z_f32, global const float *x_f32, global R *z_wide, global const R *x_wide,
                            global cfloat *z_c64, global const cfloat *x_c64,
                            global complex_t *z_cwide, global const complex_t *x_cwide, ARRAYS, SCALARS, long n) {
    operands scalars = SCALAR_VALUES;
    FOR_EACH(i, n) {
        operands divisors = ELEMENTS(i);
        for (int row = 0; row < 2 * TYPES; row++) {
            const operands *right = row % 2 ? &scalars : &divisors;
            int b = row / 2;
            long at = row * n + i;
            if (b < REALS) {
                z_f32[at] = x_f32[at] / right->re[b];
                z_wide[at] = x_wide[at] / right->re[b];
            }
            complex_t quotient = OVER_OPERAND(PROMOTED(x_c64[at]), right, b);
            cfloat narrowed = {(float)quotient.re, (float)quotient.im};
            z_c64[at] = narrowed;
            z_cwide[at] = OVER_OPERAND(x_cwide[at], right, b);
        }
    }
}
