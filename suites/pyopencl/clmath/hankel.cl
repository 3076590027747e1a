// Bessel and Hankel functions of a complex argument. Needs complex.cl, with T as double.

// J of the order and of the next, by Miller's recurrence, scaled by exp(-iz) = J0 + 2 sum (-i)^k Jk.
void bessel_pair(int order, complex_t z, complex_t *j) {
    bool flipped = z.im < 0;
    if (flipped) z = conjugate(z);
    complex_t step = scaled(inverse(z), 2), above = pair(0, 0), current = pair(1, 0), sum = above;
    j[0] = j[1] = above;
    for (int k = max(order, (int)magnitude(z)) + 60; k > 0; k--) {
        complex_t below = minus(scaled(times(step, current), k), above);
        sum = over_i(plus(sum, current));
        above = current;
        current = below;
        if (k - 1 == order) j[0] = current, j[1] = above;
        if (fabs(current.re) + fabs(current.im) > 0x1p100) {
            above = scaled(above, 0x1p-100), current = scaled(current, 0x1p-100);
            sum = scaled(sum, 0x1p-100), j[0] = scaled(j[0], 0x1p-100), j[1] = scaled(j[1], 0x1p-100);
        }
    }
    complex_t norm = inverse(plus(current, scaled(sum, 2))), wave = complex_exp(over_i(z));
    for (int n = 0; n < 2; n++) {
        j[n] = times(times(j[n], norm), wave);
        if (flipped) j[n] = conjugate(j[n]);
    }
}

// H0 and H1 for |z| up to 2, from the power series of J and Y.
void hankel_near(complex_t z, complex_t *h) {
    complex_t half_z = scaled(z, 0.5), ratio = scaled(times(half_z, half_z), -1);
    complex_t logarithm = scaled(plus(complex_log(half_z), pair(EULER_GAMMA, 0)), 2);
    for (int n = 0; n < 2; n++) {
        complex_t term = n ? half_z : pair(1, 0), j = pair(0, 0), rest = n ? inverse(half_z) : j;
        double harmonic = n;
        for (int k = 1; k <= 13; k++) {
            j = plus(j, term);
            rest = plus(rest, scaled(term, harmonic));
            harmonic += 1.0 / k + 1.0 / (k + n);
            term = scaled(times(term, ratio), 1.0 / (k * (k + n)));
        }
        h[n] = plus(j, times_i(scaled(minus(times(logarithm, j), rest), M_1_PI)));
    }
}

// H0 and H1 for |z| above 2 and Im z >= 0: the trapezoid rule on Laplace's integrals of K0 and K1.
void hankel_far(complex_t z, complex_t *h) {
    const double spacing = 0.25;
    complex_t w = inverse(scaled(over_i(z), 2)), k0 = pair(0.5, 0), k1 = pair(0, 0);
    for (int node = 1; node <= 25; node++) {
        double t = node * node * spacing * spacing, weight = exp(-t);
        complex_t root = complex_sqrt(plus(pair(1, 0), scaled(w, t)));
        k0 = plus(k0, scaled(inverse(root), weight));
        k1 = plus(k1, scaled(root, 2 * t * weight));
    }
    complex_t factor = scaled(times(complex_exp(times_i(z)), complex_sqrt(w)), 2 * spacing * M_2_PI);
    h[0] = over_i(times(factor, k0));
    h[1] = scaled(times(factor, k1), -1);
}

kernel void bessel_j(global complex_t *out, global const complex_t *z, int order) {
    complex_t j[2];
    bessel_pair(order, z[get_global_id(0)], j);
    out[get_global_id(0)] = j[0];
}

kernel void hankel(global complex_t *h0, global complex_t *h1, global const complex_t *zs) {
    size_t i = get_global_id(0);
    complex_t z = zs[i], h[2], j[2];
    if (magnitude(z) <= 2) {
        hankel_near(z, h);
    } else if (z.im >= 0) {
        hankel_far(z, h);
    } else {
        hankel_far(conjugate(z), h);
        bessel_pair(0, z, j);
        for (int n = 0; n < 2; n++) h[n] = minus(scaled(j[n], 2), conjugate(h[n]));
    }
    h0[i] = h[0];
    h1[i] = h[1];
}
