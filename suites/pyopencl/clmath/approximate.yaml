version: 1
suite: pyopencl/clmath
description: Builtins whose limit is not a few ULP.

anchors:
  - &launch
    launch: apply
    args: [{type: int, value: "{slot}"}, {type: uint, value: lanes}, {type: uint, value: 1200}, z, x, y, w, k]
    global: 256

cases:
  - name: half-precision
    description: The half_ functions of float, over the ranges where they are defined.
    program:
      files: [common.cl, builtins.cl]
      defines:
        T: float
        WIDEST: 3
        CALLS: >-
          CALL(0, half_cos(x)) CALL(1, half_sin(x)) CALL(2, half_tan(x)) CALL(3, half_exp(x))
          CALL(4, half_exp2(x)) CALL(5, half_exp10(x)) CALL(6, half_log(y)) CALL(7, half_log2(y))
          CALL(8, half_log10(y)) CALL(9, half_sqrt(y)) CALL(10, half_rsqrt(y)) CALL(11, half_recip(y))
          CALL(12, half_divide(x, y)) CALL(13, half_powr(y, w))
    buffers:
      x: {type: float, len: 1200, fill: "uniform(-30, 30)"}
      y: {type: float, len: 1200, fill: "loguniform(1e-9, 1e9)"}
      w: {type: float, len: 1200, fill: "uniform(-3, 3)"}
      k: {type: int, len: 1200, fill: 0}
    steps:
      - for: [slot, f, value]
        in: [[0, cos, cos(x)], [1, sin, sin(x)], [2, tan, tan(x)], [3, exp, exp(x)], [4, exp2, exp2(x)],
             [5, exp10, exp10(x)], [6, log, log(y)], [7, log2, log2(y)], [8, log10, log10(y)], [9, sqrt, sqrt(y)],
             [10, rsqrt, rsqrt(y)], [11, recip, 1 / y], [12, divide, x / y], [13, powr, "powr(y, w)"]]
        steps:
          - each: lanes
            in: [1, 2, 3]
            buffers:
              z: {type: float, len: 1200}
            steps:
              - *launch
              - {check: z, equals: "{value}", ulp: "spec(half_{f})"}

  - name: interpolation
    description: >-
      mad may round twice. mix and smoothstep have the specification's absolute limits. It sets none for lgamma,
      which is held to the limit of tgamma on a scale of at least 1.
    matrix: {T: [float, double]}
    program:
      files: [common.cl, builtins.cl]
      defines:
        T: $T
        WIDEST: 3
        CALLS: >-
          CALL(0, mad(x, y, w)) CALL(1, mix(x, y, w)) CALL(2, smoothstep(x, y, w)) CALL(3, lgamma(y))
          CALL(4, (lgamma_r(x, &count), count)) CALL(5, min(x, w)) CALL(6, max(x, w)) CALL(7, step(y, w))
    buffers:
      x: {type: $T, len: 1200, fill: "uniform(-4, -0.01)"}
      y: {type: $T, len: 1200, fill: "loguniform(0.01, 100)"}
      w: {type: $T, len: 1200, fill: uniform()}
      k: {type: int, len: 1200, fill: 0}
    steps:
      - for: [slot, value, bound]
        in:
          - [0, "mad(x, y, w)", "(8192 if device.embedded else 1) * ulp(abs(x * y) + w)"]
          - [1, "mix(x, y, w)", 1e-3]
          - [2, "smoothstep(x, y, w)", 1e-5]
          - [3, lgamma(y), "spec(tgamma) * ulp(maximum(abs(lgamma(y)), 1))"]
          - [4, sign(tgamma(x)), 0]
          - [5, x, 0]
          - [6, w, 0]
          - [7, "step(y, w)", 0]
        let: {expected: "{value}"}
        steps:
          - each: lanes
            in: [1, 2, 3]
            buffers:
              z: {type: $T, len: 1200}
            steps:
              - *launch
              - {check: z, equals: expected, abs: "{bound}"}

  - name: geometry
    description: The limits are the specification's, for vectors of four.
    matrix: {T: [float, double]}
    program:
      files: [common.cl, geometry.cl]
      defines: {T: $T}
    let:
      length: sqrt(sum(x * x, axis=-1))
      scale: max(abs(concat(x, y, axis=-1)), axis=-1) ** 2 * epsilon($T)
      twice: 2 if sizeof($T) == 8 else 1
    buffers:
      x: {type: "${T}4", len: 1001, fill: "normal(0, 10)"}
      y: {type: "${T}4", len: 1001, fill: "normal(0, 10)"}
      dots: {type: $T, len: 1001}
      lengths: {type: $T, len: 1001}
      distances: {type: $T, len: 1001}
      crosses: {type: "${T}3", len: 1001}
      normals: {type: "${T}4", len: 1001}
    steps:
      - {launch: geometry, args: [dots, lengths, distances, crosses, normals, x, y], global: 1001}
      - {check: dots, equals: "sum(x * y, axis=-1)", abs: 7 * scale}
      - {check: lengths, equals: length, ulp: twice * 4.75}
      - {check: distances, equals: "sqrt(sum((x - y) ** 2, axis=-1))", ulp: 10.5 + 3 * (twice - 1)}
      - {check: crosses, equals: x.yzx * y.zxy - x.zxy * y.yzx, abs: "3 * scale[:, None]"}
      - {check: normals, equals: "x / length[:, None]", ulp: twice * 6}

  - name: out-of-order
    description: Scaling, sin and fabs in place, ordered by events alone.
    mirrors: [test_clmath.py::test_outoforderqueue_clmath]
    matrix: {n: [1000, 1000000]}
    program:
      source: |
        kernel void scale(global float *x) { x[get_global_id(0)] *= 4; }
        kernel void sine(global float *x) { x[get_global_id(0)] = sin(x[get_global_id(0)]); }
        kernel void magnitude(global float *x) { x[get_global_id(0)] = fabs(x[get_global_id(0)]); }
    queues:
      unordered: {out-of-order: true}
    buffers:
      x: {type: float, len: $n, fill: "uniform(-2, 2)"}
    steps:
      - user-event: go
      - {launch: scale, args: [x], global: $n, queue: unordered, after: go, event: scaled}
      - {launch: sine, args: [x], global: $n, queue: unordered, after: scaled, event: applied}
      - {launch: magnitude, args: [x], global: $n, queue: unordered, after: applied}
      - signal: go
      - {check: x, equals: abs(sin(4 * x)), ulp: spec(sin)}
