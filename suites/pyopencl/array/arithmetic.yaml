version: 1
suite: pyopencl/array
description: Real arithmetic between arrays and scalars, with promotion across types.

anchors:
  - &size
    - {name: small, n: [0, 1, 5, 10, wg - 1, wg, wg + 1, 1001]}
    - {name: large, n: [50000]}
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &operators
    files: [common.cl, operators.cl]
    defines: {A: $types.A, B: $types.B, R: $types.R, FLOATING: $types.floating}
  # The last element of each input is its scalar. These are the rows of operators.cl.
  - &operands
    left: "$types.R(stack(x[:n], x[:n], x[n], y[:n], y[:n], y[n]))"
    right: "$types.R(stack(y[:n], y[n], y[:n], x[:n], x[n], x[:n]))"
  - &elementwise {files: [common.cl, elementwise.cl], defines: {T: $T}}
  - &power {files: [common.cl, power.cl]}
  # The specification's limit, or pyopencl's where that is tighter.
  - &whole-powers {check: z, equals: x ** x, abs: "minimum(3e-3, spec(pow) * ulp(x ** x))"}

cases:
  - name: add-subtract
    description: Integers are too long for a narrower type to hold, and short enough not to overflow.
    mirrors:
      - test_array.py::test_addition_array
      - test_array.py::test_addition_scalar
      - test_array.py::test_subtract_array
      - test_array.py::test_subtract_scalar
      - test_array.py::test_mix_complex
    tags: [{name: smoke, only: {types: float-float, size: small}}]
    matrix:
      types:
        - {name: float-float, A: float, B: float, R: float, floating: 1, x: "normal(0, 100)", y: "normal(0, 100)"}
        - {name: float-double, A: float, B: double, R: double, floating: 1, x: "normal(0, 100)", y: "normal(0, 100)"}
        - {name: float-int, A: float, B: int, R: double, floating: 1, x: "normal(0, 1e6)", y: randbits()}
        # The promotion on a device without fp64.
        - {name: float-int-as-float, A: float, B: int, R: float, floating: 1, x: "normal(0, 1e6)", y: randbits()}
        - {name: int-int, A: int, B: int, R: int, floating: 0, x: randbits() // 4, y: randbits() // 4}
        - {name: long-int, A: long, B: int, R: long, floating: 0, x: randbits() // 4, y: randbits()}
        - {name: long-uint, A: long, B: uint, R: long, floating: 0, x: randbits() // 4, y: randbits()}
      size: *size
    program: *operators
    let: {wg: "minimum(64, kernel.add_subtract.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        let: *operands
        buffers:
          x: {type: $types.A, len: n + 1, fill: $types.x}
          y: {type: $types.B, len: n + 1, fill: $types.y}
          sums: {type: $types.R, shape: [6, n]}
          differences: {type: $types.R, shape: [6, n]}
        steps:
          - <<: *grid
            launch: add_subtract
            args: [sums, differences, x, y, &s {type: $types.A, value: "x[n]"}, &t {type: $types.B, value: "y[n]"}, *n]
          - {check: sums, equals: left + right}
          - {check: differences, equals: left - right}

  - name: multiply-divide-power
    mirrors:
      - test_array.py::test_multiply
      - test_array.py::test_multiply_array
      - test_array.py::test_rmul_yields_right_type
      - test_array.py::test_mix_complex
    matrix:
      types:
        - {name: float-float, A: float, B: float, R: float, floating: 1}
        - {name: float-double, A: float, B: double, R: double, floating: 1}
      size: *size
    program: *operators
    let: {wg: "minimum(64, kernel.multiply_divide_power.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        let: *operands
        buffers:
          x: {type: $types.A, len: n + 1, fill: "uniform(0.1, 10)"}
          y: {type: $types.B, len: n + 1, fill: "uniform(0.1, 10)"}
          products: {type: $types.R, shape: [6, n]}
          quotients: {type: $types.R, shape: [6, n]}
          powers: {type: $types.R, shape: [6, n]}
        steps:
          - {<<: *grid, launch: multiply_divide_power, args: [products, quotients, powers, x, y, *s, *t, *n]}
          - {check: products, equals: left * right}
          - {check: quotients, equals: left / right, ulp: spec(divide)}
          - {check: powers, equals: left ** right, ulp: spec(pow)}

  - name: power-of-whole-numbers
    mirrors: [test_array.py::test_pow_array, test_array.py::test_pow_number]
    matrix: {size: *size}
    program: *power
    let: {wg: "min([64, kernel.array_to_array.max_local_size, kernel.array_to_scalar.max_local_size])"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: arange(n) % 5 + 1}
          y: {type: float, len: n, fill: arange(n) % 10 + 1}
          z: {type: float, len: n}
          squares: {type: float, len: n}
        steps:
          - {<<: *grid, launch: array_to_array, args: [z, x, x, *n]}
          - *whole-powers
          - {<<: *grid, launch: array_to_scalar, args: [squares, y, {type: float, value: 2}, *n]}
          - {check: squares, equals: y * y, ulp: spec(pow)}

  - name: power-from-binary
    description: A cache of programs fetches the binary after a build, and builds from it the next time.
    mirrors: [test_array.py::test_xdg_cache_home]
    programs:
      fresh: *power
      cached: {binary-of: fresh}
    steps:
      - for: P
        in: [fresh, cached]
        let: {wg: "minimum(64, kernel.{P}.array_to_array.max_local_size)"}
        steps:
          - each: n
            in: [1, 5, wg, 1001]
            buffers:
              x: {type: float, len: n, fill: arange(n) % 5 + 1}
              z: {type: float, len: n}
            steps:
              - {<<: *grid, launch: "{P}.array_to_array", args: [z, x, x, *n]}
              - *whole-powers

  - name: nan-propagates
    description: A tenth of each factor is NaN. The other products are checked too.
    mirrors: [test_array.py::test_nan_arithmetic]
    matrix:
      size:
        - {name: small, n: [0, 1, wg, wg + 1, 1001]}
        - {name: large, n: [2 ** 20]}
    requires: {when: device.float_inf_nan}
    program: {<<: *elementwise, defines: {T: float}}
    let: {wg: "minimum(64, kernel.multiply.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: &tainted {type: float, len: n, fill: "where(uniform() < 0.1, nan, normal())"}
          y: *tainted
          z: {type: float, len: n}
        steps:
          - {<<: *grid, launch: multiply, args: [z, x, y, *n]}
          - {check: z, equals: x * y}

  - name: device-scalar
    description: The right operand is one element of the left, read through a second pointer with an offset.
    mirrors: [test_array.py::test_arithmetic_with_device_scalars]
    matrix:
      T: [float, double]
      size: *size
    program: *elementwise
    let: {wg: "minimum(64, kernel.with_element.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        if: n > 0
        buffers:
          x: {type: $T, len: n, fill: "uniform(0.1, 1)"}
          z: {type: $T, shape: [4, n]}
        steps:
          - each: at
            in: [0, n // 3, n - 1]
            let: {s: "x[at]"}
            steps:
              - {<<: *grid, launch: with_element, args: [z, x, x, {type: long, value: at}, *n]}
              - {check: z, count: 3 * n, equals: "concat(x + s, x - s, x * s)"}
              - {check: z, offset: 3 * n, count: n, equals: x / s, ulp: spec(divide)}
