version: 1
suite: pyopencl/array
description: Comparisons, logical operators, selection, maximum and minimum.

anchors:
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  # Half of the values are drawn from a few, so that ties, neighbours, zeros and NaN all meet.
  - &awkward "where(uniform() < 0.5, normal(), choice([0.0, -0.0, 1, 1 + epsilon(), -1, tiny(), inf, -inf, nan]))"
  # The three kinds of operand of conditions.cl, each on an axis of its own.
  - &kinds
    left: "stack(x[:n], s, x[n])[:, None]"
    right: "stack(y[:n], t, y[n])[None, :]"
  - &s {type: $T, value: s}
  - &t {type: $T, value: t}

defaults:
  matrix:
    T: [float, double]
    size:
      - {name: small, n: [0, 1, 10, 40, wg - 1, wg, wg + 1, 512]}
      - {name: large, n: [20000]}
  requires: {when: device.float_inf_nan}
  program:
    files: [common.cl, conditions.cl]
    defines: {T: $T}

cases:
  - name: compare
    mirrors: [test_array.py::test_comparisons]
    tags: [{name: smoke, only: {T: float, size: small}}]
    let: {wg: "min([64, kernel.compare.max_local_size, kernel.compare_truths.max_local_size])"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: $T, len: n, fill: *awkward}
          y: {type: $T, len: n, fill: *awkward}
          z: {type: char, shape: [3, 6, n]}
          again: {type: char, shape: [6, n]}
        steps:
          - each: s
            in: [0, 1]
            steps:
              - {<<: *grid, launch: compare, args: [z, x, y, *s, *n]}
              - check: z
                equals: >
                  a = stack(x, x, s); b = stack(y, s, y);
                  stack(a == b, a != b, a <= b, a < b, a >= b, a > b, axis=1)
              # The last row of z is s > y.
              - <<: *grid
                launch: compare_truths
                args: [again, {type: char, value: s}, z, {type: long, value: 17 * n}, *n]
              - check: again
                equals: b = where(s > y, 1, 0); stack(s == b, s != b, s <= b, s < b, s >= b, s > b)

  - name: logical
    description: A fraction, a tiny value and NaN are true, and -0 is false.
    mirrors: [test_array.py::test_logical_and_or, test_array.py::test_logical_not]
    let: {wg: "minimum(64, kernel.logic.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          assorted: {type: $T, len: n, fill: *awkward}
          others: {type: $T, len: n, fill: *awkward}
          all_ones: {type: $T, len: n, fill: 1}
          all_zeros: {type: $T, len: n, fill: 0}
          z: {type: char, shape: [5, n]}
        steps:
          - for: [x, y, s]
            in:
              - [assorted, others, 0.25]
              - [assorted, all_ones, 1]
              - [assorted, all_zeros, 0]
              - [all_ones, others, 0]
              - [all_zeros, others, 1]
            steps:
              - {<<: *grid, launch: logic, args: [z, "{x}", "{y}", {type: $T, value: "{s}"}, *n]}
              - check: z
                equals: a = {x} != 0; b = {y} != 0; c = {s} != 0; stack(a & b, a | b, a & c, a | c, ~a)

  - name: if-positive
    description: Each branch is an array, a scalar argument or a scalar in device memory.
    mirrors: [test_array.py::test_if_positive_with_scalars]
    let: {wg: "minimum(64, kernel.choose.max_local_size)", s: $T(pi), t: $T(-1 / 3)}
    steps:
      - each: n
        in: $size.n
        let: *kinds
        buffers:
          criterion: {type: $T, len: n, fill: uniform()}
          x: {type: $T, len: n + 1, fill: normal()}
          y: {type: $T, len: n + 1, fill: normal()}
          z: {type: $T, shape: [3, 3, n]}
        steps:
          - {<<: *grid, launch: choose, args: [z, criterion, {type: $T, value: 0.5}, x, y, *s, *t, *n]}
          - {check: z, equals: "where(criterion < 0.5, left, right)"}

  - name: maximum-minimum
    description: Each operand is an array, a scalar argument or a scalar in device memory.
    mirrors: [test_array.py::test_maximum_minimum_with_scalars]
    let: {wg: "minimum(64, kernel.extremes.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        steps:
          - each: [s, t]
            in: [[4, -3], [-3, 4]]
            let: *kinds
            buffers:
              x: {type: $T, len: n + 1, fill: "normal(0, 4)"}
              y: {type: $T, len: n + 1, fill: "normal(0, 4)"}
              greater: &result {type: $T, shape: [3, 3, n]}
              lesser: *result
            steps: &extremes
              - {<<: *grid, launch: extremes, args: [greater, lesser, x, y, *s, *t, *n]}
              - {check: greater, equals: "maximum(left, right)"}
              - {check: lesser, equals: "minimum(left, right)"}

  - name: maximum-minimum-of-nan
    description: Every pair of NaN, the infinities and finite values, for each kind of operand.
    mirrors: [test_array.py::test_branch_operations_on_nans]
    matrix: {T: [float, double]}
    let:
      wg: minimum(64, kernel.extremes.max_local_size)
      values: [nan, inf, -inf, 1, 2, 3]
      n: len(values) ** 2
      firsts: repeat(values, len(values))
      seconds: tile(values, len(values))
    steps:
      - each: [s, t]
        in: stack(firsts, seconds, axis=1)
        let: *kinds
        buffers:
          x: {type: $T, len: n + 1, fill: "concat(firsts, t)"}
          y: {type: $T, len: n + 1, fill: "concat(seconds, s)"}
          greater: *result
          lesser: *result
        steps: *extremes
