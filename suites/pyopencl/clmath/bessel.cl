// Bessel functions of whole order and positive argument.

// J0, Y0, J1 and Y1 for x of 32 or more, by Hankel's expansion.
double4 far_from_zero(double x) {
    double2 p = 1, q = 0, term = 1;
    for (int k = 1; k <= 16; k++) {
        term *= ((double2)(0, 4) - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        if (k % 2) q += k % 4 == 1 ? term : -term;
        else p += k % 4 == 0 ? term : -term;
    }
    // The cosine and sine of x - pi/4, without rounding that angle.
    double c = cos(x) + sin(x), s = sin(x) - cos(x);
    return rsqrt(M_PI * x) *
           (double4)(p.x * c - q.x * s, p.x * s + q.x * c, p.y * s + q.y * c, q.y * s - p.y * c);
}

// J of the order, Y0 and Y1 for a small x: Miller's downward recurrence, and Neumann's series.
double3 near_zero(int order, double x) {
    double above = 0, current = 1, wanted = 0, norm = 0, sum0 = 0, sum1 = 0;
    for (int k = 2 * (max(order, (int)x) / 2) + (x < 1 ? 12 : 36); k > 0; k--) {
        double below = 2 * k / x * current - above;
        if (k % 2 == 0) {
            double weight = (k % 4 ? -2.0 : 2.0) / k;
            norm += 2 * current;
            sum0 += weight * current;
            sum1 += weight * (below - above);
        }
        above = current;
        current = below;
        if (k - 1 == order) wanted = current;
        if (fabs(current) > 1e100) {
            above *= 1e-100, current *= 1e-100, wanted *= 1e-100;
            norm *= 1e-100, sum0 *= 1e-100, sum1 *= 1e-100;
        }
    }
    double logarithm = log(x / 2) + EULER_GAMMA;
    double y0 = logarithm * current - 2 * sum0, y1 = logarithm * above - current / x + sum1;
    return (double3)(wanted, M_2_PI * y0, M_2_PI * y1) / (norm + current);
}

double raised(int order, double x, double below, double current) {
    for (int k = 1; k <= order; k++) {
        double above = 2 * k / x * current - below;
        below = current;
        current = above;
    }
    return below;
}

// For orders below 32.
kernel void bessel(global double *j, global double *y, global const int *orders, global const double *xs) {
    size_t i = get_global_id(0);
    double x = xs[i];
    if (x < 32) {
        double3 first = near_zero(orders[i], x);
        j[i] = first.s0;
        y[i] = raised(orders[i], x, first.s1, first.s2);
    } else {
        double4 first = far_from_zero(x);
        j[i] = raised(orders[i], x, first.s0, first.s2);
        y[i] = raised(orders[i], x, first.s1, first.s3);
    }
}
