version: 1
suite: pyopencl/array
description: Complex arithmetic, alone and mixed with reals. complex.cl derives the tolerances.

anchors:
  - &size
    - {name: small, n: [0, 1, 10, wg - 1, wg, wg + 1, 111, 500]}
    - {name: large, n: [20000]}
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  # All four quadrants, away from zero and from the logarithm's cut.
  - &plane "complex(uniform(-2, 2), choice([-1, 1]) * uniform(0.25, 2))"
  - &division (3 * spec(divide) + 4) * epsilon()
  - &unary {files: [common.cl, ../complex-types.cl, complex.cl, complex-unary.cl], defines: {R: float}}

cases:
  - name: complex-times-scalar
    mirrors: [test_array.py::test_basic_complex, test_array.py::test_multiply]
    matrix:
      size:
        - {name: small, n: [0, 1, 10, wg - 1, wg, wg + 1, 500]}
        - {name: large, n: [50000]}
    program: *unary
    let: {wg: "minimum(64, kernel.scale.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: cfloat, len: n, fill: *plane}
          z: {type: cfloat, len: n}
        steps:
          - {<<: *grid, launch: scale, args: [z, x, {type: cfloat, value: "complex(5, 7)"}, *n]}
          - {check: z, equals: "x * complex(5, 7)", rel: 1.2 * epsilon()}
          - {<<: *grid, launch: scale, args: [z, x, {type: cfloat, value: "complex(0, 2)"}, *n]}
          - {check: z, equals: "x * complex(0, 2)"}

  - name: real-with-complex
    mirrors: [test_array.py::test_mix_complex]
    matrix:
      types:
        - {name: float-cfloat, A: float, B: cfloat, R: float}
        - {name: float-cdouble, A: float, B: cdouble, R: double}
        - {name: double-cfloat, A: double, B: cfloat, R: double}
        - {name: double-cdouble, A: double, B: cdouble, R: double}
      # An element has 30 results.
      size:
        - {name: small, n: [0, 1, 10, wg - 1, wg, wg + 1]}
        - {name: large, n: [5003]}
    program:
      files: [common.cl, ../complex-types.cl, complex.cl, mixed.cl]
      defines: {A: $types.A, B: $types.B, R: $types.R}
    let: {wg: "minimum(64, kernel.mixed.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        # The last element of each input is its scalar.
        let:
          left: "stack(x[:n], x[:n], x[n], y[:n], y[:n], y[n])"
          right: "stack(y[:n], y[n], y[:n], x[:n], x[n], x[:n])"
        buffers:
          x: {type: $types.A, len: n + 1, fill: "uniform(0.25, 2)"}
          y: {type: $types.B, len: n + 1, fill: *plane}
          sums: &result {type: c$types.R, shape: [6, n]}
          differences: *result
          products: *result
          quotients: *result
          powers: *result
        steps:
          - <<: *grid
            launch: mixed
            args: [sums, differences, products, quotients, powers, x, y,
                   {type: $types.A, value: "x[n]"}, {type: $types.B, value: "y[n]"}, *n]
          - {check: sums, equals: left + right}
          - {check: differences, equals: left - right}
          - {check: products, equals: left * right}
          - {check: quotients, equals: left / right, rel: *division}
          - check: powers
            equals: left ** right
            rel: (abs(right) * (4 + 8 * abs(log(left))) + 9) * epsilon()

  - name: complex-inverse
    description: The power -1 and the reciprocal.
    mirrors: [test_array.py::test_pow_neg1_vs_inv]
    matrix:
      T: [float, double]
      size: *size
    program: {<<: *unary, defines: {R: $T}}
    let: {wg: "minimum(64, kernel.invert.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: c$T, len: n, fill: *plane}
          powers: {type: c$T, len: n}
          quotients: {type: c$T, len: n}
        steps:
          - {<<: *grid, launch: invert, args: [powers, quotients, x, {type: $T, value: -1}, {type: $T, value: 1}, *n]}
          - {check: powers, equals: 1 / x, rel: (13 + 8 * abs(log(x))) * epsilon()}
          - {check: quotients, equals: 1 / x, rel: *division}

  - name: parts-of-complex
    mirrors: [test_array.py::test_absrealimag]
    matrix: {size: *size}
    program: *unary
    let: {wg: "minimum(64, kernel.complex_parts.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: cfloat, len: n, fill: *plane}
          parts: {type: float, shape: [3, n]}
          conjugates: {type: cfloat, len: n}
        steps:
          - {<<: *grid, launch: complex_parts, args: [parts, conjugates, x, *n]}
          - {check: parts, count: n, equals: abs(x), ulp: spec(hypot)}
          - {check: parts, offset: n, count: 2 * n, equals: "concat(real(-x), imag(-x))"}
          - {check: conjugates, equals: conj(-x)}

  - name: parts-of-reals
    mirrors: [test_array.py::test_absrealimag]
    matrix: {size: *size}
    program: *unary
    steps:
      - for: [T, values]
        # An odd integer is never the least, which has no negative.
        in: [[int, randbits() | 1], [float, normal()]]
        let: {wg: "minimum(64, kernel.{T}_parts.max_local_size)"}
        steps:
          - each: n
            in: $size.n
            buffers:
              x: {type: "{T}", len: n, fill: "{values}"}
              parts: {type: "{T}", shape: [3, n]}
            steps:
              - {<<: *grid, launch: "{T}_parts", args: [parts, x, *n]}
              - {check: parts, equals: "stack(abs(x), -x, 0)"}
