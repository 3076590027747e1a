version: 1
suite: pyopencl/clmath

cases:
  - name: zero-signs
    description: >-
      Where a builtin gives exactly zero, the specification says which zero. The conformance tests let either
      pass, so drivers often get it wrong, and it is kept apart from the cases that measure accuracy.
    matrix: {T: [float, double]}
    program:
      files: [common.cl, builtins.cl]
      defines:
        T: $T
        WIDEST: 1
        CALLS: >-
          CALL(0, x + y) CALL(1, x - y) CALL(2, x * y) CALL(3, x / y) CALL(4, fdim(x, y)) CALL(5, sqrt(x))
          CALL(6, cbrt(x)) CALL(7, sin(x)) CALL(8, tan(x)) CALL(9, asin(x)) CALL(10, acos(x)) CALL(11, atan(x))
          CALL(12, sinh(x)) CALL(13, tanh(x)) CALL(14, asinh(x)) CALL(15, acosh(x)) CALL(16, atanh(x))
          CALL(17, exp(x)) CALL(18, expm1(x)) CALL(19, log(x)) CALL(20, log1p(x)) CALL(21, erf(x))
          CALL(22, erfc(x)) CALL(23, asinpi(x)) CALL(24, acospi(x)) CALL(25, atan2(x, y)) CALL(26, atan2pi(x, y))
          CALL(27, pow(x, y)) CALL(28, powr(x, y)) CALL(29, pown(x, k)) CALL(30, rootn(x, k))
          CALL(31, ldexp(x, k)) CALL(32, frexp(x, &count)) CALL(33, modf(x, &part))
          CALL(34, (modf(x, &part), part)) CALL(35, fma(x, y, fabs(x))) CALL(36, cospi(x)) CALL(37, atanpi(x))
          CALL(38, sinpi(x)) CALL(39, tanpi(x)) CALL(40, fract(x, &part)) CALL(41, sign(x))
    let:
      s: ravel(stack([0, 0.5, 1, 1.5, 2, 3, inf], -[0.0, 0.5, 1, 1.5, 2, 3, inf]))
      n: len(s) ** 2
    requires: {when: device.float_inf_nan}
    buffers:
      x: {type: $T, len: n, fill: "repeat(s, len(s))"}
      y: {type: $T, len: n, fill: "tile(s, len(s))"}
      k: {type: int, len: n, fill: "tile(arange(-7, 7), len(s))"}
    steps:
      - for: [slot, value]
        in: [
          [0, x + y], [1, x - y], [2, x * y], [3, x / y], [4, "fdim(x, y)"], [5, sqrt(x)], [6, cbrt(x)],
          [7, sin(x)], [8, tan(x)], [9, asin(x)], [10, acos(x)], [11, atan(x)], [12, sinh(x)], [13, tanh(x)],
          [14, asinh(x)], [15, acosh(x)], [16, atanh(x)], [17, exp(x)], [18, expm1(x)], [19, log(x)],
          [20, log1p(x)], [21, erf(x)], [22, erfc(x)], [23, asinpi(x)], [24, acospi(x)], [25, "atan2(x, y)"],
          [26, "atan2pi(x, y)"], [27, "pow(x, y)"], [28, "powr(x, y)"], [29, "pown(x, k)"], [30, "rootn(x, k)"],
          [31, "ldexp(x, k)"], [32, frexp(x)], [33, modf(x)], [34, trunc(x)], [35, "fma(x, y, fabs(x))"],
          [36, cospi(x)], [37, atanpi(x)], [38, sinpi(x)], [39, tanpi(x)], [40, "fract(x, $T)"], [41, sign(x)]]
        buffers:
          z: {type: $T, len: n}
        steps:
          - launch: apply
            args: [{type: int, value: "{slot}"}, {type: uint, value: 1}, {type: uint, value: n}, z, x, y, y, k]
            global: 256
          - {check: z, equals: "{value}", where: "({value}) == 0"}
