version: 1
suite: pyopencl/array
description: Two-stage reductions at their edges, which are no values, one deciding value, NaN and a narrower result.

anchors:
  - &n {type: long, value: n}
  - &shared {local: $types.R, len: wg}
  - &stages
    wg: min([64, kernel.reduce.max_local_size, kernel.conclude.max_local_size])
    # The operations of reductions.cl.
    op_any: 0
    op_all: 1
    op_sum: 2
    op_dot: 3
    op_max: 4
    op_min: 5
  - &groups
    groups: clip((n + wg - 1) // wg, 1, 250)
    # The roundings that one term passes through: its product and conversion, the initial value, and in each stage
    # a work-item's loop and a tree of at most 6 levels.
    depth: 3 + ceil(n / (groups * wg)) + ceil(groups / wg) + 2 * 6
  - &results
    partials: {type: $types.R, len: groups}
    z: {type: $types.R, len: 2}
  - &op {type: int, value: "op_{op}"}
  - &first {launch: reduce, args: [partials, *op, x, x, *n, *shared], global: groups * wg, local: wg}
  - &second
    launch: conclude
    args: [z, *op, partials, {type: long, value: groups}, {type: $types.R, value: initial}, *shared]
    global: wg
    local: wg
  - &float {name: float, T: float, R: float, floating: 1}
  - &double {name: double, T: double, R: double, floating: 1}

defaults:
  let: *stages
  program:
    files: [common.cl, reductions.cl]
    defines: {T: $types.T, R: $types.R, FLOATING: $types.floating}

cases:
  - name: any-all
    description: No value set, one set, all but one set, and all set. The one is first, last or in between.
    mirrors: [test_array.py::test_any_all]
    matrix:
      types: [{name: char, T: char, R: char, floating: 0}]
      size:
        - {name: small, n: [1, wg, wg + 1, 333]}
        - {name: large, n: [20000]}
    steps:
      - each: n
        in: $size.n
        let: *groups
        steps:
          # The usual value, and the place of the exception. A place of n is none.
          - each: [usual, at]
            in: stack(repeat([0, 1], 4), tile([n, 0, n * 15213 // 20000, n - 1], 2), axis=1)
            buffers:
              <<: *results
              x: {type: char, len: n, fill: "where(arange(n) == at, 1 - usual, usual)"}
            steps:
              - for: [op, start]
                in: [[any, 0], [all, 1]]
                let: {initial: "{start}"}
                steps: [*first, *second, {check: z, equals: "{op}(x)"}]

  - name: reduce-with-initial
    description: An empty array gives the neutral element, or the initial value where there is one.
    mirrors: [test_array.py::test_empty_reductions_vs_numpy]
    matrix:
      types: [*float, *double]
      size:
        - {name: small, n: [0, 1, 10, wg, wg + 1, 333]}
        - {name: large, n: [100003]}
    requires: &infinities {when: device.float_inf_nan}
    steps:
      - each: n
        in: $size.n
        let: *groups
        buffers:
          <<: *results
          # Eighths, so that every sum is exact, with a least and a greatest value that occur once.
          x: {type: $types.T, len: n, fill: "permutation(concat(-2, 3, randint(-8, 9, n) / 8)[:n])"}
        steps:
          - each: initial
            in: [5, -5]
            steps:
              - for: [op, expected]
                in:
                  - [any, "[any(x), 1]"]
                  - [all, "all(x)"]
                  - [sum, "sum(x) + [0, initial]"]
                  - [max, "[max(x, initial=-inf), max(x, initial=initial)]"]
                  - [min, "[min(x, initial=inf), min(x, initial=initial)]"]
                steps: [*first, *second, {check: z, equals: "{expected}"}]

  - name: reduce-nan
    description: A NaN anywhere makes the sum, the maximum and the minimum NaN, with or without an initial value.
    mirrors: [test_array.py::test_reduction_nan_handling]
    matrix:
      types: [*float, *double]
      size:
        - {name: small, n: [1, 2, wg, wg + 1, 333]}
        - {name: large, n: [100003]}
    requires: *infinities
    steps:
      - each: n
        in: $size.n
        let: {<<: *groups, initial: 5}
        buffers: *results
        steps:
          - for: spoilt
            in: [arange(n) >= 0, arange(n) == 0, arange(n) == n - 1]
            buffers:
              x: {type: $types.T, len: n, fill: "where({spoilt}, nan, 1)"}
            steps:
              - for: op
                in: [sum, max, min]
                steps: [{reset: [partials, z]}, *first, *second, {check: z, equals: nan}]

  - name: reduce-to-type
    description: Sum, dot product and running sums with a stated result type. On reals, vdot is dot.
    mirrors: [test_array.py::test_dtype_conversions]
    matrix:
      types: [*float, *double, {name: double-to-float, T: double, R: float, floating: 1}]
      size:
        - {name: small, n: [1, 32, wg, wg + 1, 333]}
        - {name: large, n: [20011]}
    let:
      <<: *stages
      wg: min([64, kernel.reduce.max_local_size, kernel.conclude.max_local_size, kernel.running_sums.max_local_size])
    steps:
      - each: n
        in: $size.n
        let: {<<: *groups, initial: 0}
        # No term is negative, so each rounding costs at most epsilon of the result.
        buffers:
          <<: *results
          x: {type: $types.T, len: n, fill: "uniform(0.5, 1)"}
          y: {type: $types.T, len: n, fill: "uniform(0.5, 1)"}
          running: {type: $types.R, len: n}
        steps:
          - for: [op, other, expected]
            in: [[sum, x, sum(x)], [dot, x, sum(x * x)], [dot, y, sum(x * y)]]
            steps:
              - {<<: *first, args: [partials, *op, x, "{other}", *n, *shared]}
              - *second
              - {check: z, equals: "{expected}", rel: depth * epsilon()}
          - {launch: running_sums, args: [running, x, *n, *shared], global: wg, local: wg}
          - {check: running, equals: cumsum(x), rel: (ceil(n / wg) + wg + 2) * epsilon()}
