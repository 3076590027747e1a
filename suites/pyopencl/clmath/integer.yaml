version: 1
suite: pyopencl/clmath
description: The integer builtins, as scalars and in every vector width.

anchors:
  - &let {s: special($T), n: 48 * (len(s) ** 2 // 48 + 16), bits: 8 * sizeof($T)}
  # Every pair of special values, then random bits.
  - &buffers
    x: {type: $T, len: n, fill: "concat(repeat(s, len(s)), randbits())[:n]"}
    y: {type: $T, len: n, fill: "concat(tile(s, len(s)), randbits())[:n]"}
    w: {type: $T, len: n, fill: "where(randint(0, 2), choice(s), randbits())"}
    k: {type: int, len: n, fill: 0}
  - &widths
    each: lanes
    in: [1, 2, 3, 4, 8, 16]
    buffers:
      z: {type: $T, len: n}
    steps:
      - launch: apply
        args: [{type: int, value: "{slot}"}, {type: uint, value: lanes}, {type: uint, value: n}, z, x, y, w, k]
        global: 256
      - {check: z, equals: expected}

cases:
  - name: integer
    tags: [{name: smoke, only: {T: uint}}]
    matrix: {T: [char, uchar, short, ushort, int, uint, long, ulong]}
    program:
      files: [common.cl, builtins.cl]
      defines:
        T: $T
        CALLS: >-
          CALL(0, abs(x)) CALL(1, abs_diff(x, y)) CALL(2, add_sat(x, y)) CALL(3, sub_sat(x, y))
          CALL(4, hadd(x, y)) CALL(5, rhadd(x, y)) CALL(6, mul_hi(x, y)) CALL(7, mad_hi(x, y, w))
          CALL(8, mad_sat(x, y, w)) CALL(9, rotate(x, y)) CALL(10, clz(x)) CALL(11, popcount(x))
          CALL(12, min(x, y)) CALL(13, max(x, y)) CALL(14, clamp(x, min(y, w), max(y, w)))
          CALL(15, bitselect(x, y, w)) CALL(16, select(x, y, w))
    let: *let
    buffers: *buffers
    steps:
      # A scalar chooses by being other than 0, and a vector by its top bits.
      - for: slot
        in: [16]
        steps:
          - <<: *widths
            let: {expected: "where(w if lanes == 1 else w >> (bits - 1), y, x)"}
      - for: [slot, value]
        in:
          - [0, $T(abs(x))]
          - [1, "$T(abs_diff(x, y))"]
          - [2, "add_sat(x, y, $T)"]
          - [3, "sub_sat(x, y, $T)"]
          - [4, "hadd(x, y)"]
          - [5, "rhadd(x, y)"]
          - [6, "mul_hi(x, y, $T)"]
          - [7, "mad_hi(x, y, w, $T)"]
          - [9, "rotate(x, y, $T)"]
          - [10, "clz(x, $T)"]
          - [11, "popcount(x, $T)"]
          - [12, "minimum(x, y)"]
          - [13, "maximum(x, y)"]
          - [14, "clip(x, minimum(y, w), maximum(y, w))"]
          - [15, "bitselect(x, y, w)"]
          - [8, "mad_sat(x, y, w, $T)"]
        let: {expected: "{value}"}
        steps: [*widths]

  - name: integer-24-bit-and-division
    description: The builtins that take int and uint alone, and the operators that a device is likely to emulate.
    matrix: {T: [int, uint]}
    program:
      files: [common.cl, builtins.cl]
      defines:
        T: $T
        CALLS: >-
          CALL(0, mul24(x >> 17, y >> 17)) CALL(1, mad24(x >> 23, y >> 11, w >> 1))
          CALL(2, (x >> 1) / (y | 1)) CALL(3, (x >> 1) % (y | 1)) CALL(4, x >> y)
    let: *let
    buffers: *buffers
    steps:
      - for: [slot, value]
        in:
          - [0, (x >> 17) * (y >> 17)]
          - [1, (x >> 23) * (y >> 11) + (w >> 1)]
          - [2, "div(x >> 1, y | 1)"]
          - [3, "rem(x >> 1, y | 1)"]
          - [4, x >> y % bits]
        let: {expected: "{value}"}
        steps: [*widths]
