version: 1
suite: pyopencl/array
description: >
  True division for every pair of ten types. A pair is promoted to single or to double precision, by its types and by
  whether the device has fp64, so every pair runs in both; in single precision, float stands in for double.

anchors:
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &signed "choice([-1, 1]) * loguniform(1e-3, 1e3)"
  - &plane "complex(normal(0, 10), choice([-1, 1]) * loguniform(0.1, 100))"
  # Derived in complex.cl.
  - &complex-division (3 * spec(divide) + 4) * epsilon()
  # The last element of each is its scalar. Odd integers are never zero.
  - &inputs
    u8: {type: uchar, len: n + 1, fill: randbits() | 1}
    u16: {type: ushort, len: n + 1, fill: randbits() | 1}
    u32: {type: uint, len: n + 1, fill: randbits() | 1}
    i8: {type: char, len: n + 1, fill: randbits() | 1}
    i16: {type: short, len: n + 1, fill: randbits() | 1}
    i32: {type: int, len: n + 1, fill: randbits() | 1}
    f32: {type: float, len: n + 1, fill: *signed}
    wide: {type: $T, len: n + 1, fill: *signed}
    c64: {type: cfloat, len: n + 1, fill: *plane}
    cwide: {type: c$T, len: n + 1, fill: *plane}
  - &s-u8 {type: uchar, value: "u8[n]"}
  - &s-u16 {type: ushort, value: "u16[n]"}
  - &s-u32 {type: uint, value: "u32[n]"}
  - &s-i8 {type: char, value: "i8[n]"}
  - &s-i16 {type: short, value: "i16[n]"}
  - &s-i32 {type: int, value: "i32[n]"}
  - &s-f32 {type: float, value: "f32[n]"}
  - &s-wide {type: $T, value: "wide[n]"}
  - &s-c64 {type: cfloat, value: "c64[n]"}
  - &s-cwide {type: c$T, value: "cwide[n]"}
  # Each input, with its place in division.cl.
  - &reals [[u8, 0], [u16, 1], [u32, 2], [i8, 3], [i16, 4], [i32, 5], [f32, 6], [wide, 7]]
  - &complexes [[c64, 0], [cwide, 1]]
  - &all [[u8, 0], [u16, 1], [u32, 2], [i8, 3], [i16, 4], [i32, 5], [f32, 6], [wide, 7], [c64, 8], [cwide, 9]]

defaults:
  # An element has up to 300 quotients, so these sizes are lower than in other files.
  matrix:
    T: [float, double]
    size:
      - {name: small, n: [0, 1, 10, wg, wg + 1]}
      - {name: large, n: [4099]}
  program:
    files: [common.cl, ../complex-types.cl, complex.cl, division.cl]
    defines: {R: $T}

cases:
  - name: divide
    mirrors: [test_array.py::test_divide_scalar, test_array.py::test_divide_array]
    let: {wg: "minimum(64, kernel.divide.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          <<: *inputs
          real_by_real: {type: $T, shape: [8, 8, 3, n]}
          real_by_complex: {type: c$T, shape: [8, 2, 3, n]}
          complex_by_any: {type: c$T, shape: [2, 10, 3, n]}
        steps:
          - <<: *grid
            launch: divide
            args: [real_by_real, real_by_complex, complex_by_any, u8, u16, u32, i8, i16, i32, f32, wide, c64, cwide,
                   *s-u8, *s-u16, *s-u32, *s-i8, *s-i16, *s-i32, *s-f32, *s-wide, *s-c64, *s-cwide, *n]
          - for: [A, a]
            in: *reals
            let: &left {left: "stack({A}[:n], {A}[:n], {A}[n])"}
            steps:
              - for: [B, b]
                in: *reals
                let: &right {right: "stack(flip({B}[:n]), {B}[n], flip({B}[:n]))"}
                steps:
                  - check: real_by_real
                    offset: (8 * {a} + {b}) * 3 * n
                    count: 3 * n
                    equals: $T(left) / $T(right)
                    ulp: spec(divide)
              - for: [B, b]
                in: *complexes
                let: *right
                steps:
                  - check: real_by_complex
                    offset: (2 * {a} + {b}) * 3 * n
                    count: 3 * n
                    equals: $T(left) / right
                    rel: *complex-division
          - for: [A, a]
            in: *complexes
            let: *left
            steps:
              - for: [B, b]
                in: *all
                let: *right
                steps:
                  - check: complex_by_any
                    offset: (10 * {a} + {b}) * 3 * n
                    count: 3 * n
                    equals: left / c$T(right)
                    rel: *complex-division

  - name: divide-in-place
    mirrors: [test_array.py::test_divide_inplace_scalar, test_array.py::test_divide_inplace_array]
    let: {wg: "minimum(64, kernel.divide_in_place.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          <<: *inputs
          z_f32: {type: float, shape: [8, 2, n], fill: *signed}
          z_wide: {type: $T, shape: [8, 2, n], fill: *signed}
          z_c64: {type: cfloat, shape: [10, 2, n], fill: *plane}
          z_cwide: {type: c$T, shape: [10, 2, n], fill: *plane}
        steps:
          - <<: *grid
            launch: divide_in_place
            args: [z_f32, z_f32, z_wide, z_wide, z_c64, z_c64, z_cwide, z_cwide,
                   u8, u16, u32, i8, i16, i32, f32, wide, c64, cwide,
                   *s-u8, *s-u16, *s-u32, *s-i8, *s-i16, *s-i32, *s-f32, *s-wide, *s-c64, *s-cwide, *n]
          - for: [B, b]
            in: *reals
            let: {right: "$T(stack({B}[:n], {B}[n]))"}
            steps:
              - {<<: &rows {offset: "{b} * 2 * n", count: 2 * n}, check: z_f32, equals: "z_f32[{b}] / right", ulp: spec(divide)}
              - {<<: *rows, check: z_wide, equals: "z_wide[{b}] / right", ulp: spec(divide)}
          - for: [B, b]
            in: *all
            let: {right: "c$T(stack({B}[:n], {B}[n]))"}
            steps:
              - {<<: *rows, check: z_c64, equals: "z_c64[{b}] / right", rel: *complex-division}
              - {<<: *rows, check: z_cwide, equals: "z_cwide[{b}] / right", rel: *complex-division}

  - name: divide-multiples
    description: Integers are multiplied as integers, and then divided as reals.
    mirrors: [test_array.py::test_div_type_matches_numpy]
    matrix:
      T: [float, double]
      size:
        - {name: small, n: [0, 1, 10, wg - 1, wg, wg + 1, 1001]}
        - {name: large, n: [50000]}
    program:
      files: [common.cl, multiples.cl]
      defines: {R: $T}
    let: {wg: "minimum(64, kernel.divide_multiples.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          # Four times each still fits its type.
          i8: {type: char, len: n, fill: &quarter randbits() // 4 | 1}
          i32: {type: int, len: n, fill: *quarter}
          i64: {type: long, len: n, fill: *quarter}
          f32: {type: float, len: n, fill: *signed}
          z: {type: $T, shape: [4, n]}
        steps:
          - <<: *grid
            launch: divide_multiples
            args: [z, i8, i32, i64, f32, {type: int, value: 4}, {type: int, value: 3}, *n]
          - for: [x, X, row]
            in: [[i8, char, 0], [i32, int, 1], [i64, long, 2], [f32, float, 3]]
            steps:
              - check: z
                offset: "{row} * n"
                count: n
                equals: $T({X}(4 * {x})) / $T({X}(3 * flip({x})))
                ulp: spec(divide)
