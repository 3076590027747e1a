version: 1
suite: pyopencl/algorithm
description: Kernels that loop over an array, with no cooperation between work-items.

anchors:
  # Sizes on both sides of one work-group, and of the 15 that a launch has.
  - &small {name: small, n: [0, 1, 50, 63, 64, 65, 959, 960, 961, 2000, 5000]}

defaults:
  program: {files: [fp64.cl, elementwise.cl]}

cases:
  - name: linear-combination
    mirrors: [test_algorithm.py::test_elwise_kernel]
    tags: [smoke]
    matrix: {size: [*small]}
    let: {width: "minimum(64, kernel.linear_combination.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: "uniform(0, 1)"}
          y: {type: float, len: n, fill: "uniform(0, 1)"}
          z: {type: float, len: n}
        steps:
          - launch: linear_combination
            args: [{type: float, value: 5}, x, {type: float, value: 6}, y, z, &n {type: int, value: n}]
            <<: &grid {global: 15 * width, local: width}
          # Three roundings of half a unit, and no term is greater than the sum.
          - {check: z, equals: 5 * x + 6 * y, ulp: 1.5}

  - name: build-option
    description: The same source, built with and without a -D option.
    mirrors: [test_algorithm.py::test_elwise_kernel_with_options]
    program: &optional
      source: |
        kernel void add_option(global float *z, global const float *x) {
        #ifdef ADDEND
            z[get_global_id(0)] = x[get_global_id(0)] + ADDEND;
        #else
            z[get_global_id(0)] = x[get_global_id(0)];
        #endif
        }
    buffers:
      x: {type: float, len: 50, fill: "uniform(0, 1)"}
      z: {type: float, len: 50}
    steps:
      - {launch: add_option, args: [z, x], global: 50}
      - {check: z, equals: x}
      - for: option
        in: ["-D ADDEND=3"]
        programs:
          adding: {<<: *optional, options: "{option}"}
        steps:
          - {launch: adding.add_option, args: [z, x], global: 50}
          - {check: z, equals: x + 3}

  - name: range
    description: Strided and backward loops write their range and nothing else.
    mirrors: [test_algorithm.py::test_ranged_elwise_kernel]
    tags: [{name: smoke, only: {size: small}}]
    matrix:
      size:
        - name: small
          n: 2000
          ranges: [[7, 7, 1], [7, 8, 1], [5, 1990, 1], [5, 1990, 17], [1500, 5, -1], [1999, -1, -2]]
        - name: large
          n: 50000
          ranges: [[5, 20000, 1], [5, 20000, 17], [3000, 5, -1], [1000, 49999, 1]]
    let: {width: "minimum(64, kernel.number_range.max_local_size)"}
    steps:
      - each: [start, stop, stride]
        in: $size.ranges
        let: {written: "arange(start, stop, stride)"}
        buffers:
          z: {type: float, len: $size.n}
        steps:
          - launch: number_range
            args: [z, {type: int, values: [start, stop, stride]}]
            <<: *grid
          - {check: z, equals: "put(z, written, written)"}

  - name: take
    mirrors: [test_algorithm.py::test_take]
    matrix: {size: [*small, {name: large, n: [100000]}]}
    let: {width: "minimum(64, kernel.take.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: 2 * n + 1, fill: "uniform(-1, 1)"}
          indices: {type: uint, len: n, fill: "randint(0, 2 * n + 1)"}
          z: {type: float, len: n}
        steps:
          - {launch: take, args: [z, x, indices, *n], <<: *grid}
          - {check: z, equals: "x[indices]"}

  - name: ramp
    mirrors: [test_algorithm.py::test_arange]
    matrix: {size: [*small]}
    let: {width: "minimum(64, kernel.ramp.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        steps:
          - each: [start, stride]
            in: [[0, 1], [7.5, -0.25]]
            buffers:
              z: {type: float, len: n}
            steps:
              - {launch: ramp, args: [z, {type: float, values: [start, stride]}, *n], <<: *grid}
              - {check: z, equals: start + stride * arange(n)}

  - name: reverse
    mirrors: [test_algorithm.py::test_reverse]
    matrix: {size: [*small]}
    let: {width: "minimum(64, kernel.reverse.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: "uniform(-1, 1)"}
          z: {type: float, len: n}
        steps:
          - {launch: reverse, args: [z, x, *n], <<: *grid}
          - {check: z, equals: flip(x)}

  - name: if-positive
    description: The greater and the lesser of two arrays, by a sign test and by builtins.
    mirrors: [test_algorithm.py::test_if_positive]
    matrix: {size: [*small, {name: large, n: [20000]}]}
    let:
      width: >-
        min([64, kernel.subtract.max_local_size, kernel.if_positive.max_local_size,
             kernel.extremes.max_local_size])
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: "uniform(-1, 1)"}
          y: {type: float, len: n, fill: "uniform(-1, 1)"}
          difference: {type: float, len: n}
          larger: {type: float, len: n}
          smaller: {type: float, len: n}
        steps:
          - {launch: subtract, args: [difference, x, y, *n], <<: *grid}
          - {launch: if_positive, args: [larger, difference, x, y, *n], <<: *grid}
          - {launch: if_positive, args: [smaller, difference, y, x, *n], <<: *grid}
          - &larger {check: larger, equals: "maximum(x, y)"}
          - &smaller {check: smaller, equals: "minimum(x, y)"}
          - reset: [larger, smaller]
          - {launch: extremes, args: [larger, smaller, x, y, *n], <<: *grid}
          - *larger
          - *smaller

  - name: take-put
    description: Up to 76 buffer arguments, within the 1024 bytes that a full-profile device takes.
    mirrors: [test_algorithm.py::test_take_put]
    matrix:
      arrays:
        - {name: 5, each: 5, launches: 1}
        - {name: 17, each: 17, launches: 1}
        - {name: 333, each: 37, launches: 9}
    requires:
      when: device.max_parameter_size >= (2 * $arrays.each + 2) * device.address_bits / 8
    program: {file: take-put.cl, defines: {ARRAYS: $arrays.each}}
    steps:
      - each: batch
        in: arange($arrays.launches)
        buffers:
          sources: {type: float, shape: [$arrays.each, 32], split: true, fill: "uniform(-1, 1)"}
          targets: {type: float, shape: [$arrays.each, 24], split: true}
          takes: {type: uint, len: 8, fill: "randint(0, 32)"}
          puts: {type: uint, len: 8, fill: "permutation(24)[:8]"}
        let: {places: "24 * arange($arrays.each)[:, None] + puts"}
        steps:
          - {launch: take_put, args: [targets, sources, puts, takes], global: 8}
          - check: targets
            equals: put(ravel(targets), ravel(places), ravel(take(sources, takes, axis=1)))

  - name: change-precision
    description: Widening is exact, and narrowing is correctly rounded.
    mirrors: [test_algorithm.py::test_astype]
    matrix: {size: [*small]}
    requires: {fp64: true}
    let:
      width: >-
        min([64, kernel.float_to_double.max_local_size, kernel.double_to_float.max_local_size])
    steps:
      - each: n
        in: $size.n
        buffers:
          floats: {type: float, len: n, fill: "uniform(-1, 1)"}
          doubles: {type: double, len: n, fill: "uniform(-1, 1)"}
          widened: {type: double, len: n}
          narrowed: {type: float, len: n}
        steps:
          - {launch: float_to_double, args: [widened, floats, *n], <<: *grid}
          - {launch: double_to_float, args: [narrowed, doubles, *n], <<: *grid}
          - {check: widened, equals: floats}
          - {check: narrowed, equals: doubles}
