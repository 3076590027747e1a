version: 1
suite: pyopencl/clmath
description: Each builtin of reals, as a scalar and in every vector width, within the specification's limit.

anchors:
  # A family is one kernel. A row is [its slot in `calls`, its limit, its reference, its ordinary x].
  # Unless a family is `signed`, the signs of its zeros are left to the case zero-signs.
  - &family {mirrors: [], y: "uniform(-10, 10)", signed: false}
  - &ten "linspace(-10, 10)"
  - &three "linspace(-3, 3)"
  - &inside-one "linspace(-0.9, 0.9)"
  - &below-one "linspace(1e-5, 1)"
  - &tenths arange() / 10
  - &diagonal (arange() - n / 2) / 100
  - &families
    - <<: *family
      name: rounding
      signed: true
      mirrors: [test_clmath.py::test_ceil, test_clmath.py::test_floor, test_clmath.py::test_fabs]
      calls: >-
        CALL(0, ceil(x)) CALL(1, floor(x)) CALL(2, rint(x)) CALL(3, round(x)) CALL(4, trunc(x))
        CALL(5, fabs(x)) CALL(6, copysign(x, y)) CALL(7, nextafter(x, y))
      rows:
        - [0, ceil, ceil(x), *ten]
        - [1, floor, floor(x), *ten]
        - [2, rint, rint(x), *ten]
        - [3, round, round(x), *ten]
        - [4, trunc, trunc(x), *ten]
        - [5, fabs, fabs(x), *ten]
        - [6, copysign, "copysign(x, y)", *ten]
        # A device that flushes subnormals may step over them.
        - [7, nextafter, "where(x != 0 or device.{T}_denorm, nextafter(x, y, {T}), got.z)", *ten]

    - <<: *family
      name: parts
      mirrors: [test_clmath.py::test_modf, test_clmath.py::test_frexp, test_clmath.py::test_ldexp]
      calls: >-
        CALL(0, modf(x, &part)) CALL(1, (modf(x, &part), part)) CALL(2, frexp(x, &count))
        CALL(3, (frexp(x, &count), count)) CALL(4, ldexp(x, k)) CALL(5, logb(x)) CALL(6, ilogb(x))
        CALL(7, (fract(x, &part), part)) CALL(8, fract(x, &part))
      rows:
        - [0, modf, modf(x), *tenths]
        - [1, modf, trunc(x), *tenths]
        - [2, frexp, frexp(x), *tenths]
        - [3, frexp, "where(isfinite(x) and x != 0, ilogb(x) + 1, 0)", *tenths]
        - [5, logb, logb(x), *ten]
        # The driver chooses what 0 and NaN give.
        - [6, ilogb, "where(x == 0 or isnan(x), got.z, ilogb(x))", *ten]
        - [7, fract, floor(x), *ten]
        - [8, fract, "fract(x, {T})", *ten]
        - [4, ldexp, "ldexp(x, k)", arange()]

    - <<: *family
      name: remainders
      signed: true
      mirrors: [test_clmath.py::test_fmod]
      y: arange() / 45.2 + 0.1
      calls: >-
        CALL(0, fmod(x, y)) CALL(1, remainder(x, y)) CALL(2, remquo(x, y, &count))
        CALL(3, (remquo(x, y, &count), count % 128))
      rows:
        - [0, fmod, "fmod(x, y)", *tenths]
        - [1, remainder, "remainder(x, y)", *tenths]
        - [2, remquo, "remainder(x, y)", *tenths]
        - [3, remquo, "remquo(x, y)", *tenths]

    - <<: *family
      name: arithmetic
      mirrors: [test_clmath.py::test_sqrt]
      calls: >-
        CALL(0, x + y) CALL(1, x - y) CALL(2, x * y) CALL(3, x / y) CALL(4, sqrt(x)) CALL(5, rsqrt(x))
        CALL(6, degrees(x)) CALL(7, radians(x)) CALL(8, cbrt(x)) CALL(9, fdim(x, y)) CALL(10, hypot(x, y))
        CALL(11, fma(x, y, w))
      rows:
        - [0, add, x + y, *ten]
        - [1, subtract, x - y, *ten]
        - [2, multiply, x * y, *ten]
        - [3, divide, x / y, *ten]
        - [4, sqrt, sqrt(x), *below-one]
        - [5, rsqrt, rsqrt(x), *below-one]
        - [6, degrees, degrees(x), *ten]
        - [7, radians, radians(x), *ten]
        - [8, cbrt, cbrt(x), *ten]
        - [9, fdim, "fdim(x, y)", *ten]
        - [10, hypot, "hypot(x, y)", *ten]
        - [11, fma, "fma(x, y, w)", *ten]

    - <<: *family
      name: order
      calls: >-
        CALL(0, fmin(x, y)) CALL(1, fmax(x, y)) CALL(2, minmag(x, y)) CALL(3, maxmag(x, y))
        CALL(4, clamp(x, fmin(y, w), fmax(y, w))) CALL(8, sign(x))
        CALL(5, truth * (isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isnormal(x) + 16 * signbit(fmin(x, (T)INFINITY))))
        CALL(6, truth * (isequal(x, y) + 2 * isnotequal(x, y) + 4 * isless(x, y) + 8 * islessequal(x, y)))
        CALL(7, truth * (isgreater(x, y) + 2 * isgreaterequal(x, y) + 4 * islessgreater(x, y) + 8 * isunordered(x, y)))
      rows:
        - [0, fmin, "fmin(x, y)", *ten]
        - [1, fmax, "fmax(x, y)", *ten]
        - [2, minmag, "minmag(x, y)", *ten]
        - [3, maxmag, "maxmag(x, y)", *ten]
        - [4, clamp, "clamp(x, fmin(y, w), fmax(y, w))", *ten]
        - [5, add, "isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isnormal(x, {T}) + 16 * signbit(fmin(x, inf))", *ten]
        - [6, add, (x == y) + 2 * (x != y) + 4 * (x < y) + 8 * (x <= y), *ten]
        - [7, add, (x > y) + 2 * (x >= y) + 4 * (x < y or x > y) + 8 * (isnan(x) or isnan(y)), *ten]
        - [8, sign, sign(x), *ten]

    - <<: *family
      name: exponential
      mirrors: [test_clmath.py::test_exp, test_clmath.py::test_log, test_clmath.py::test_log10]
      calls: >-
        CALL(0, exp(x)) CALL(1, exp2(x)) CALL(2, exp10(x)) CALL(3, log(x)) CALL(4, log2(x)) CALL(5, log10(x))
        CALL(6, log1p(x)) CALL(7, expm1(x))
      rows:
        - [0, exp, exp(x), *three]
        - [1, exp2, exp2(x), *ten]
        - [2, exp10, exp10(x), *ten]
        - [3, log, log(x), *below-one]
        - [4, log2, log2(x), *below-one]
        - [5, log10, log10(x), *below-one]
        - [6, log1p, log1p(x), *inside-one]
        - [7, expm1, expm1(x), *three]

    - <<: *family
      name: power
      calls: CALL(0, pow(x, y)) CALL(1, pown(x, k)) CALL(2, powr(x, y)) CALL(3, rootn(x, k))
      rows:
        - [0, pow, "pow(x, y)", *tenths]
        - [1, pown, "pown(x, k)", *ten]
        - [2, powr, "powr(x, y)", *tenths]
        - [3, rootn, "rootn(x, k)", *ten]

    - <<: *family
      name: circular
      mirrors: [test_clmath.py::test_sin, test_clmath.py::test_cos, test_clmath.py::test_tan]
      calls: CALL(0, sin(x)) CALL(1, cos(x)) CALL(2, tan(x)) CALL(3, (sincos(x, &part), part)) CALL(4, sincos(x, &part))
      rows:
        - [0, sin, sin(x), *ten]
        - [1, cos, cos(x), *ten]
        - [2, tan, tan(x), "linspace(0.1 - pi / 2, pi / 2 - 0.1)"]
        - [3, sincos, cos(x), *ten]
        - [4, sincos, sin(x), *ten]

    - <<: *family
      name: half-turns
      calls: CALL(0, sinpi(x)) CALL(1, cospi(x)) CALL(2, tanpi(x))
      rows:
        - [0, sinpi, sinpi(x), *ten]
        - [1, cospi, cospi(x), *ten]
        - [2, tanpi, tanpi(x), *ten]

    - <<: *family
      name: angles
      mirrors:
        - test_clmath.py::test_asin
        - test_clmath.py::test_acos
        - test_clmath.py::test_atan
        - test_clmath.py::test_atan2
        - test_clmath.py::test_atan2pi
      y: (n / 2 - 1 - arange()) / 100
      calls: >-
        CALL(0, asin(x)) CALL(1, acos(x)) CALL(2, atan(x)) CALL(3, asinpi(x)) CALL(4, acospi(x))
        CALL(5, atanpi(x)) CALL(6, atan2(x, y)) CALL(7, atan2pi(x, y))
      rows:
        - [0, asin, asin(x), *inside-one]
        - [1, acos, acos(x), *inside-one]
        - [2, atan, atan(x), *ten]
        - [3, asinpi, asinpi(x), *inside-one]
        - [4, acospi, acospi(x), *inside-one]
        - [5, atanpi, atanpi(x), *ten]
        - [6, atan2, "atan2(x, y)", *diagonal]
        - [7, atan2pi, "atan2pi(x, y)", *diagonal]

    - <<: *family
      name: hyperbolic
      mirrors: [test_clmath.py::test_sinh, test_clmath.py::test_cosh, test_clmath.py::test_tanh]
      calls: CALL(0, sinh(x)) CALL(1, cosh(x)) CALL(2, tanh(x)) CALL(3, asinh(x)) CALL(4, acosh(x)) CALL(5, atanh(x))
      rows:
        - [0, sinh, sinh(x), *three]
        - [1, cosh, cosh(x), *three]
        - [2, tanh, tanh(x), *three]
        - [3, asinh, asinh(x), *ten]
        - [4, acosh, acosh(x), "linspace(1, 10)"]
        - [5, atanh, atanh(x), *inside-one]

    - <<: *family
      name: special
      calls: CALL(0, erf(x)) CALL(1, erfc(x)) CALL(2, tgamma(x))
      rows:
        - [0, erf, erf(x), *three]
        - [1, erfc, erfc(x), *three]
        - [2, tgamma, tgamma(x), "linspace(0.1, 10)"]

  - &launch
    launch: apply
    args: [{type: int, value: "{slot}"}, {type: uint, value: lanes}, {type: uint, value: n}, z, x, y, w, k]
    global: 256
  - &check
    check: z
    equals: expected
    ulp: spec({f})
    where: true if device.float_inf_nan else isfinite(x + y + w + expected)
    signed-zeros: $family.signed

cases:
  - name: real
    description: >-
      Ordinary arguments come first, then extreme ones as scalars, then as vectors, so that a known fault in a
      corner hides as little as it can.
    mirrors: $family.mirrors
    tags: [{name: smoke, only: {family: [rounding, exponential], T: float}}]
    matrix:
      family: *families
      T: [float, double]
      widths: [{name: all, least: 1, most: 16}, {name: narrow, least: 1, most: 3}, {name: wide, least: 4, most: 16}]
    # Families of long functions come in two halves: some compilers take minutes over the wide one.
    exclude:
      - {family: [rounding, parts, arithmetic, order, exponential], widths: [narrow, wide]}
      - {family: [remainders, power, circular, half-turns, angles, hyperbolic, special], widths: all}
    requires: {when: sizeof($T) < 8 or device.fp64}
    program:
      files: [common.cl, builtins.cl]
      defines: {T: $T, NARROWEST: $widths.least, WIDEST: $widths.most, CALLS: $family.calls}
    steps:
      # This puts the type into a row's `{T}`, where `$T` would stay as written.
      - for: T
        in: [$T]
        steps:
          - for: [slot, f, value, range]
            in: $family.rows
            steps:
              - each: [n, lanes]
                in: [[1, 1], [10, 1], [128, 1], [257, 1], [1024, 1], [2048, 1], [8192, 1],
                     [480, 2], [480, 3], [480, 4], [480, 8], [480, 16]]
                if: $widths.least <= lanes <= $widths.most
                let: {expected: "{value}"}
                buffers:
                  x: {type: $T, len: n, fill: "{range}"}
                  y: {type: $T, len: n, fill: $family.y}
                  # With this, only a fused multiply-add gives anything but 0.
                  w: {type: $T, len: n, fill: -x * y}
                  k: {type: int, len: n, fill: arange() // 1000 + arange() % 5 - 2}
                  z: {type: $T, len: n}
                steps: [*launch, *check]
          - for: counts
            in: ["[1]", "[2, 3, 4, 8, 16]"]
            let:
              n: 128 * 48
              s: special($T)
            # Every pair of special values, then every magnitude.
            buffers:
              x:
                type: $T
                len: n
                fill: >-
                  signs = choice([-1, 1]);
                  v = concat(repeat(s, len(s)), randbits(size=1024), (signs * loguniform(0x1p-30, 0x1p30))[:512],
                             uniform(-1, 1, 512), randint(-400, 400, 512) / 4, signs * loguniform(0.01, 1100))[:n];
                  v if device.${T}_denorm else flush(v)
              y: {type: $T, len: n, fill: "concat(tile(x[:len(s) ** 2:len(s)], len(s)), permutation(x[len(s) ** 2:]))"}
              w: {type: $T, len: n, fill: permutation(y)}
              k:
                type: int
                len: n
                # One in eight takes x among the subnormals, where ldexp has to round.
                fill: >-
                  k = choice(concat(tile(arange(-12, 13), 80), arange(-300, 300), arange(-2200, 2200, 9), lowest(), highest()));
                  where(randint(0, 8), k, ilogb(tiny($T)) - clip(ilogb(x), -1100, 1100) - randint(0, 24))
              z: {type: $T, len: n}
            steps:
              - for: [slot, f, value, range]
                in: $family.rows
                let: {expected: "{value}"}
                steps:
                  - each: lanes
                    in: "{counts}"
                    if: $widths.least <= lanes <= $widths.most
                    steps: [{reset: [z]}, *launch, *check]
