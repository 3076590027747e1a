version: 1
suite: stack/compiler
description: Operators, and the builtins and overloads that pyopencl/clmath leaves out, as scalars and in every vector width.

anchors:
  - &files [../../pyopencl/clmath/common.cl, ../../pyopencl/clmath/builtins.cl]
  - &launch
    launch: apply
    args: [{type: int, value: "{slot}"}, {type: uint, value: lanes}, {type: uint, value: n}, z, x, y, w, k]
    global: 64
  - &widths
    each: lanes
    in: [1, 2, 3, 4, 8, 16]
    # `one` picks what the kernel has as xs[i], ys[i] and so on: a scalar for each vector.
    let: {truth: 1 if lanes == 1 else -1, one: arange(n) // lanes}
    buffers:
      z: {type: $T, len: n}
    steps: [*launch, {check: z, equals: "{value}"}]
  - &integers
    x: {type: $T, len: n, fill: "concat(repeat(s, len(s)), randbits())[:n]"}
    y: {type: $T, len: n, fill: "concat(tile(s, len(s)), randbits() >> randint(0, bits))[:n]"}
    w: {type: $T, len: n, fill: "where(randint(0, 2), choice(s), randbits())"}
    k: {type: int, len: n, fill: 0}
  - &sizes {s: special($T), n: 48 * (len(s) ** 2 // 48 + 8), bits: 8 * sizeof($T)}

cases:
  - name: integer-operators
    description: Operands are narrowed where a signed result would overflow, which is undefined.
    matrix: {T: [char, uchar, short, ushort, int, uint, long, ulong]}
    program:
      files: *files
      defines:
        T: $T
        HALF(v): ((v) >> 4 * sizeof(T))
        CALLS: >-
          CALL(0, (x >> 1) + (y >> 1)) CALL(1, (x >> 1) - (y >> 1)) CALL(2, HALF(x) * HALF(y)) CALL(3, (x >> 1) / (y | (T)1))
          CALL(4, (x >> 1) % (y | (T)1)) CALL(5, -(x >> 1)) CALL(6, (x & y) | (~x & w)) CALL(7, x ^ y) CALL(8, x << y)
          CALL(9, x >> y) CALL(10, x < y) CALL(11, x >= y) CALL(12, x == y) CALL(13, !x) CALL(14, (x && y) || (x > w))
          CALL(15, w ? x : y) CALL(16, min(x, ys[i])) CALL(17, max(x, ys[i]))
          CALL(18, clamp(x, min(ys[i], ws[i]), max(ys[i], ws[i]))) CALL(19, (x >> 1) / (T)7 + x % (T)8)
    let: *sizes
    buffers: *integers
    steps:
      - for: [slot, value]
        in:
          - [0, (x >> 1) + (y >> 1)]
          - [1, $T((x >> 1) - (y >> 1))]
          - [2, (x >> bits // 2) * (y >> bits // 2)]
          - [3, "div(x >> 1, y | 1)"]
          - [4, "rem(x >> 1, y | 1)"]
          - [5, $T(-(x >> 1))]
          - [6, (x & y) | (~x & w)]
          - [7, x ^ y]
          # A count is taken modulo the width, which for a scalar is at least that of int.
          - [8, "$T(x << y % (maximum(bits, 32) if lanes == 1 else bits))"]
          - [9, "x >> y % (maximum(bits, 32) if lanes == 1 else bits)"]
          - [10, $T(truth * (x < y))]
          - [11, $T(truth * (x >= y))]
          - [12, $T(truth * (x == y))]
          - [13, $T(truth * (x == 0))]
          - [14, $T(truth * (x != 0 and y != 0 or x > w))]
          - [15, "where(w if lanes == 1 else w >> (bits - 1), x, y)"]
          - [16, "minimum(x, y[one])"]
          - [17, "maximum(x, y[one])"]
          - [18, "clip(x, minimum(y, w)[one], maximum(y, w)[one])"]
          - [19, "div(x >> 1, 7) + rem(x, 8)"]
        steps: [*widths]

  - name: upsample
    matrix:
      halves:
        - {name: short, high: char, low: uchar}
        - {name: ushort, high: uchar, low: uchar}
        - {name: int, high: short, low: ushort}
        - {name: uint, high: ushort, low: ushort}
        - {name: long, high: int, low: uint}
        - {name: ulong, high: uint, low: uint}
    program:
      files: *files
      defines: {T: $halves.name, CALLS: "CALL(0, upsample(CONVERT($halves.high)(x), CONVERT($halves.low)(y)))"}
    let: {n: 480}
    buffers:
      x: {type: $halves.name, len: n, fill: randbits($halves.high)}
      y: {type: $halves.name, len: n, fill: randbits($halves.low)}
      w: {type: $halves.name, len: n, fill: 0}
      k: {type: int, len: n, fill: 0}
    steps:
      - for: [slot, value]
        in: [[0, "upsample(x, y, $halves.high)"]]
        steps:
          - {<<: *widths, buffers: {z: {type: $halves.name, len: n}}}

  - name: multiply-24
    description: One factor has all 24 bits.
    matrix: {T: [int, uint]}
    program:
      files: *files
      defines:
        T: $T
        CALLS: >-
          CALL(0, mul24(x >> 8, y >> 25)) CALL(1, mul24(x >> 25, y >> 8))
          CALL(2, mad24(x >> 8, y >> 26, w >> 1)) CALL(3, mad24(x >> 26, y >> 8, w >> 1))
    let: *sizes
    buffers: *integers
    steps:
      - for: [slot, value]
        in:
          - [0, (x >> 8) * (y >> 25)]
          - [1, (x >> 25) * (y >> 8)]
          - [2, (x >> 8) * (y >> 26) + (w >> 1)]
          - [3, (x >> 26) * (y >> 8) + (w >> 1)]
        steps: [*widths]

  - name: trailing-zeros
    requires: {opencl-c: "3.0"}
    matrix: {T: [uchar, short, int, ulong]}
    program: {files: *files, options: -cl-std=CL3.0, defines: {T: $T, CALLS: "CALL(0, ctz(x)) CALL(1, ctz((V)(x << 5)))"}}
    let: *sizes
    buffers: *integers
    steps:
      - for: [slot, value]
        in: [[0, "ctz(x, $T)"], [1, "ctz($T(x << 5), $T)"]]
        steps: [*widths]

  - name: any-all
    description: They look at the top bit of each lane. The rows have it in no lane, in one, in all but one, and in all.
    matrix: {T: [char, short, int, long]}
    program: {files: *files, defines: {T: $T, CALLS: "CALL(0, (V)((T)(any(x) + 2 * all(x))))"}}
    let: {n: 3840}
    buffers:
      y: &unused {type: $T, len: n, fill: 0}
      w: *unused
      k: {type: int, len: n, fill: 0}
    steps:
      - for: slot
        in: [0]
        steps:
          - each: lanes
            in: [1, 2, 3, 4, 8, 16]
            let:
              row: arange(n // lanes)[:, None]
              top: (row % 2 == 1 and arange(lanes) == row // 4 % lanes) != (row % 4 >= 2)
            buffers:
              x: {type: $T, len: n, fill: "v = randint(0, highest()); where(ravel(top), ~v, v)"}
              z: {type: $T, len: n}
            steps:
              - *launch
              - {check: z, equals: "repeat(any(top, axis=1) + 2 * all(top, axis=1), lanes)"}

  - name: real-operators
    matrix:
      real: [{name: float, signed: int, unsigned: uint}, {name: double, signed: long, unsigned: ulong}]
    requires: {when: device.float_inf_nan and (sizeof($real.name) < 8 or device.fp64)}
    program:
      files: *files
      defines:
        T: $real.name
        BITS(type, v): JOIN(as_, VECTOR(type))(v)
        CALLS: >-
          CALL(0, -x) CALL(1, (x < y) + 2 * (x <= y) + 4 * (x == y)) CALL(2, (x > y) + 2 * (x >= y) + 4 * (x != y))
          CALL(3, x < y ? x : w) CALL(4, select(x, y, BITS($real.signed, w))) CALL(5, select(x, y, BITS($real.unsigned, w)))
          CALL(6, bitselect(x, y, (V)(-0.0f))) CALL(7, isordered(x, y)) CALL(8, isnan(nan(BITS($real.unsigned, w))))
          CALL(9, fmin(x, ys[i])) CALL(10, fmax(x, ys[i])) CALL(11, clamp(x, fmin(ys[i], (T)3), (T)3))
          CALL(12, step(ws[i], fmin(x, (T)9))) CALL(13, step(w, fmin(x, (T)9))) CALL(14, ldexp(w, ks[i])) CALL(15, min(w, ws[i]))
          CALL(16, max(w, ws[i])) CALL(17, min(w, fmin(x, (T)9))) CALL(18, max(w, fmin(x, (T)9))) CALL(19, w * ws[i])
    let: {s: "flush(special($real.name), $real.name)", n: 48 * (len(s) ** 2 // 48 + 8)}
    buffers:
      x: {type: $real.name, len: n, fill: "concat(repeat(s, len(s)), randint(-9, 9) / 2)[:n]"}
      y: {type: $real.name, len: n, fill: "concat(tile(s, len(s)), randint(-9, 9) / 2)[:n]"}
      w: {type: $real.name, len: n, fill: "randint(-9, 9) / 2"}
      k: {type: int, len: n, fill: "randint(-40, 40)"}
    steps:
      - for: [slot, value]
        in:
          - [0, -x]
          - [1, truth * ((x < y) + 2 * (x <= y) + 4 * (x == y))]
          - [2, truth * ((x > y) + 2 * (x >= y) + 4 * (x != y))]
          - [3, "where(x < y, x, w)"]
          - [4, &chosen "where(w != 0 if lanes == 1 else w < 0, y, x)"]
          - [5, *chosen]
          - [6, "where(isnan(y), got.z, copysign(x, y))"]
          - [7, truth * (not (isnan(x) or isnan(y)))]
          - [8, truth]
          - [12, "step(w[one], fmin(x, 9))"]
          - [13, "step(w, fmin(x, 9))"]
          - [14, "ldexp(w, k[one])"]
          - [15, "fmin(w, w[one])"]
          - [16, "fmax(w, w[one])"]
          - [19, "w * w[one]"]
        steps:
          - &real-widths {<<: *widths, buffers: {z: {type: $real.name, len: n}}}
      # Between zeros of both signs, these may give either.
      - for: [slot, value]
        in:
          - [9, "fmin(x, y[one])"]
          - [10, "fmax(x, y[one])"]
          - [11, "clamp(x, fmin(y[one], 3), 3)"]
          # min and max are undefined for an infinity.
          - [17, "where(isinf(x), got.z, fmin(w, fmin(x, 9)))"]
          - [18, "where(isinf(x), got.z, fmax(w, fmin(x, 9)))"]
        steps:
          - {<<: *real-widths, steps: [*launch, {check: z, equals: "{value}", signed-zeros: false}]}

  - name: blend
    description: mix and smoothstep have the specification's absolute limits, and mad may round twice.
    matrix: {T: [float, double]}
    program:
      files: *files
      defines:
        T: $T
        CALLS: >-
          CALL(0, mix(x, y, w)) CALL(1, mix(x, y, ws[i])) CALL(2, smoothstep(x, y, 8 * w - 4))
          CALL(3, smoothstep(xs[i], ys[i], 8 * w - 4)) CALL(4, mad(x, y, w))
    let: {n: 480}
    buffers:
      x: {type: $T, len: n, fill: "uniform(-3, -0.5)"}
      y: {type: $T, len: n, fill: "uniform(0.5, 3)"}
      w: {type: $T, len: n, fill: "concat(0, 1, randint(0, 1025) / 1024)[:n]"}
      k: {type: int, len: n, fill: 0}
    steps:
      - for: [slot, value, bound]
        in:
          - [0, "mix(x, y, w)", 1e-3]
          - [1, "mix(x, y, w[one])", 1e-3]
          - [2, "smoothstep(x, y, 8 * w - 4)", 1e-5]
          - [3, "smoothstep(x[one], y[one], 8 * w - 4)", 1e-5]
          - [4, "mad(x, y, w)", "(8192 if device.embedded else 1) * ulp(abs(x * y) + w)"]
        steps:
          - {<<: *widths, steps: [*launch, {check: z, equals: "{value}", abs: "{bound}"}]}

  - name: native-functions
    description: The specification leaves their accuracy to the driver. Two digits show that each is the right function.
    matrix: {T: [float]}
    program:
      files: *files
      defines:
        T: $T
        WIDEST: 4
        CALLS: >-
          CALL(0, native_cos(x)) CALL(1, native_sin(x)) CALL(2, native_tan(x)) CALL(3, native_exp(x)) CALL(4, native_exp2(x))
          CALL(5, native_exp10(x)) CALL(6, native_log(y)) CALL(7, native_log2(y)) CALL(8, native_log10(y))
          CALL(9, native_sqrt(y)) CALL(10, native_rsqrt(y)) CALL(11, native_recip(y)) CALL(12, native_divide(x, y))
          CALL(13, native_powr(y, x))
    let: {n: 240}
    buffers:
      x: {type: $T, len: n, fill: "uniform(-1.2, 1.2)"}
      y: {type: $T, len: n, fill: "uniform(0.2, 9)"}
      w: {type: $T, len: n, fill: 0}
      k: {type: int, len: n, fill: 0}
    steps:
      - for: [slot, value]
        in: [[0, cos(x)], [1, sin(x)], [2, tan(x)], [3, exp(x)], [4, exp2(x)], [5, exp10(x)], [6, log(y)], [7, log2(y)],
             [8, log10(y)], [9, sqrt(y)], [10, rsqrt(y)], [11, 1 / y], [12, x / y], [13, "powr(y, x)"]]
        steps:
          - {<<: *widths, in: [1, 4], steps: [*launch, {check: z, equals: "{value}", abs: 0.01, rel: 0.01}]}
