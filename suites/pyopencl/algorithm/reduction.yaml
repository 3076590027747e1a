version: 1
suite: pyopencl/algorithm
description: Reductions in two launches, through local memory.

anchors:
  - &small {name: small, n: [0, 1, 63, 64, 65, 2049, 4099]}
  - &large {name: large, n: [200000]}
  # For a round that reduces n elements.
  - &layout
    # pyopencl's choice: the device's largest group, over the accumulator's size.
    width: >-
      2 ** ilogb(min([1024, ceil(device.max_work_group_size / item_bytes),
                      kernel.reduce_groups.max_local_size, kernel.reduce_partials.max_local_size]))
    # A work-item folds at most 4 elements.
    groups: maximum(1, (n + 4 * width - 1) // (4 * width))
    last_rounds: (groups + width - 1) // width
    # The most additions that one element goes through: in a work-item, then in a tree, twice.
    depth: 4 + last_rounds + 2 * ilogb(width)
  - &grid {global: groups * width, local: width}
  - &n {type: long, value: n}
  - &fold-partials
    launch: reduce_partials
    args: [result, partials, {type: long, value: groups}, {type: uint, value: last_rounds}]
    global: width
    local: width
  # Element types, with a fill of reals from 1 to 2, or of small whole numbers in a `whole` round.
  - &float
    {name: float, real: float, complex: 0,
     fill: &reals "where(whole, randint(1, 7), uniform(1, 2))"}
  - &cfloat
    {name: cfloat, real: float, complex: 1,
     fill: &complexes "where(whole, complex(randint(1, 7), randint(1, 7)),
                             complex(uniform(1, 2), uniform(1, 2)))"}
  - &double {name: double, real: double, complex: 0, fill: *reals}
  - &cdouble {name: cdouble, real: double, complex: 1, fill: *complexes}

defaults:
  let: {item_bytes: 4}

cases:
  - name: sum
    description: >-
      Each range is summed twice: over reals, within the bound of its rounding errors, and over
      whole numbers, whose sum is exact, so that one lost element shows.
    mirrors: [test_algorithm.py::test_sum]
    tags: [{name: smoke, only: {T: float, size: small}}]
    matrix:
      T: [*float, *cfloat]
      size:
        - name: small
          len: 4099
          ranges: [[0, 4099, 1], [9, 10, 1], [9, 73, 1], [9, 2058, 1], [100, 4099, 3], [100, 100, 1]]
        - name: large
          len: 200000
          ranges: [[0, 200000, 1], [1000, 3000, 1], [1000, 197000, 1], [1000, 200000, 1],
                   [1000, 200000, 3], [1000, 1000, 1]]
    let: &of-type {item_bytes: sizeof($T.name)}
    program:
      files: [fp64.cl, ../complex-types.cl, reduce-sum.cl, reduce.cl]
      defines:
        T: $T.name
        REAL: $T.real
        COMPLEX: $T.complex
        REDUCE_INPUTS: global const T *x, long start, long stride,
        REDUCE_LOAD(i): x[start + i * stride]
    steps:
      - each: whole
        in: [1, 0]
        buffers:
          x: {type: $T.name, len: $size.len, fill: $T.fill}
        steps:
          - each: [start, stop, stride]
            in: $size.ranges
            let: {<<: *layout, terms: "x[start:stop:stride]", n: len(terms)}
            buffers: &outputs
              partials: {type: $T.name, len: groups}
              result: {type: $T.name, len: 1}
            steps:
              - launch: reduce_groups
                args: [x, {type: long, values: [start, stride]}, partials, *n]
                <<: *grid
              - *fold-partials
              # No term is negative, so each addition errs by at most epsilon of the sum.
              - {check: result, equals: sum(terms), rel: (1 - whole) * depth * epsilon($T.real)}

  - name: sum-of-indices
    description: A reduction with no input buffer.
    mirrors: [test_algorithm.py::test_sum_without_data]
    program:
      files: [add.cl, reduce.cl]
      defines: {T: int, REDUCE_INPUTS: "", REDUCE_LOAD(i): (int)i}
    steps:
      - each: n
        in: [0, 1, 64, 65, 2000, 4099]
        let: *layout
        buffers:
          partials: {type: int, len: groups}
          result: {type: int, len: 1}
        steps:
          - {launch: reduce_groups, args: [partials, *n], <<: *grid}
          - *fold-partials
          - {check: result, equals: n * (n - 1) // 2}

  - name: scaled-dot
    description: The first argument is a scalar. Every partial sum is exact in float.
    mirrors: [test_algorithm.py::test_reduction_not_first_argument]
    program:
      files: [add.cl, reduce.cl]
      defines:
        T: float
        REDUCE_INPUTS: float scale, global const float *x, global const float *y,
        REDUCE_LOAD(i): scale * x[i] * y[i]
    steps:
      - each: n
        in: [0, 1, 64, 65, 400, 2049]
        let: *layout
        buffers:
          # In float, 0.1 times a multiple of 10 this small rounds to the whole number.
          x: {type: float, len: n, fill: "10 * 2 ** randint(0, 6)"}
          y: {type: float, len: n, fill: "2 ** randint(0, 8)"}
          partials: {type: float, len: groups}
          result: {type: float, len: 1}
        steps:
          - {launch: reduce_groups, args: [{type: float, value: 0.1}, x, y, partials, *n], <<: *grid}
          - *fold-partials
          - {check: result, equals: sum(x * y) / 10}

  - name: extreme
    description: The winner is planted first, inside, last, and nowhere.
    mirrors: [test_algorithm.py::test_minmax]
    tags: [{name: smoke, only: {op: max, T: int, size: small}}]
    matrix:
      # Values lie on the far side of 0, so a zeroed accumulator would win.
      op: &extremes
        - {name: min, sign: 1, limit: highest, neutral: HIGHEST}
        - {name: max, sign: -1, limit: lowest, neutral: LOWEST}
      T: &ordered
        - {name: double, lowest: -DBL_MAX, highest: DBL_MAX, random: "uniform(1e3, 1e9)"}
        - {name: float, lowest: -FLT_MAX, highest: FLT_MAX, random: "uniform(1e3, 1e9)"}
        - {name: int, lowest: INT_MIN, highest: INT_MAX, random: "randint(1000, 10 ** 9)"}
      size: [*small, *large]
    let: *of-type
    program:
      files: [fp64.cl, reduce-extreme.cl, reduce.cl]
      defines: &extreme
        {T: $T.name, PICK: $op.name, NEUTRAL: $op.neutral, LOWEST: $T.lowest, HIGHEST: $T.highest}
    steps:
      - each: n
        in: $size.n
        let: *layout
        steps:
          - each: spot
            in: unique([0, n // 3, n - 1, n])
            buffers:
              <<: *outputs
              x: {type: $T.name, len: n, fill: "$op.sign * where(arange(n) == spot, 999, $T.random)"}
            steps:
              - {launch: reduce_groups, args: [x, partials, *n], <<: *grid}
              - *fold-partials
              - {check: result, equals: "$op.name(concat(x, $op.limit($T.name)))"}

  - name: extreme-of-subset
    description: Every fifth element is left out of the indices, and would win.
    mirrors: [test_algorithm.py::test_subset_minmax]
    matrix:
      op: *extremes
      T: *ordered
      size: [*small, {name: large, n: [160001]}]
    let: *of-type
    program:
      files: [fp64.cl, reduce-extreme.cl, reduce.cl]
      defines: {<<: *extreme, SUBSET: 1}
    steps:
      - each: n
        in: $size.n
        let: {<<: *layout, length: n + n // 4 + 1}
        buffers:
          indices: {type: int, len: n, fill: "arange(n) + arange(n) // 4"}
        steps:
          - each: spot
            in: concat(indices[:1], indices[-1:], -1)
            buffers:
              <<: *outputs
              x:
                type: $T.name
                len: length
                fill: >-
                  i = arange(length);
                  $op.sign * where(i % 5 == 4, 1, where(i == spot, 999, $T.random))
            steps:
              - {launch: reduce_groups, args: [x, indices, partials, *n], <<: *grid}
              - *fold-partials
              - {check: result, equals: "$op.name(concat(x[indices], $op.limit($T.name)))"}

  - name: dot
    description: Plain and conjugated, over reals and over whole numbers, as in `sum`.
    mirrors: [test_algorithm.py::test_dot]
    matrix:
      types:
        - {name: float-float, x: *float, y: *float, sum: *float}
        - {name: float-cfloat, x: *float, y: *cfloat, sum: *cfloat}
        - {name: float-double, x: *float, y: *double, sum: *double}
        - {name: float-cdouble, x: *float, y: *cdouble, sum: *cdouble}
        - {name: cfloat-float, x: *cfloat, y: *float, sum: *cfloat}
        - {name: cfloat-cfloat, x: *cfloat, y: *cfloat, sum: *cfloat}
        - {name: cfloat-double, x: *cfloat, y: *double, sum: *cdouble}
        - {name: cfloat-cdouble, x: *cfloat, y: *cdouble, sum: *cdouble}
        - {name: double-float, x: *double, y: *float, sum: *double}
        - {name: double-cfloat, x: *double, y: *cfloat, sum: *cdouble}
        - {name: double-double, x: *double, y: *double, sum: *double}
        - {name: double-cdouble, x: *double, y: *cdouble, sum: *cdouble}
        - {name: cdouble-float, x: *cdouble, y: *float, sum: *cdouble}
        - {name: cdouble-cfloat, x: *cdouble, y: *cfloat, sum: *cdouble}
        - {name: cdouble-double, x: *cdouble, y: *double, sum: *cdouble}
        - {name: cdouble-cdouble, x: *cdouble, y: *cdouble, sum: *cdouble}
      size: [{name: small, n: [0, 1, 64, 2049]}, *large]
    let: {item_bytes: sizeof($types.sum.name)}
    program:
      files: [fp64.cl, ../complex-types.cl, reduce-sum.cl, reduce-dot.cl, reduce.cl]
      defines:
        X: $types.x.name
        Y: $types.y.name
        T: $types.sum.name
        REAL: $types.sum.real
        COMPLEX: $types.sum.complex
        X_COMPLEX: $types.x.complex
        Y_COMPLEX: $types.y.complex
    steps:
      - each: n
        in: $size.n
        let: *layout
        steps:
          - each: whole
            in: [1, 0]
            buffers:
              x: {type: $types.x.name, len: n, fill: $types.x.fill}
              y: {type: $types.y.name, len: n, fill: $types.y.fill}
            steps:
              - each: conjugate
                in: [0, 1]
                buffers:
                  partials: {type: $types.sum.name, len: groups}
                  result: {type: $types.sum.name, len: 1}
                steps:
                  - launch: reduce_groups
                    args: [x, y, {type: int, value: conjugate}, partials, *n]
                    <<: *grid
                  - *fold-partials
                  # A product adds at most 3 roundings to the additions'. The products' phases lie
                  # within 37 degrees of one direction, so their magnitudes add up to less than
                  # 1.25 times that of their sum. A rounding is half an epsilon.
                  - check: result
                    equals: sum(where(conjugate, conj(x), x) * y)
                    rel: (1 - whole) * (depth + 3) * epsilon($types.sum.real)

  - name: struct
    mirrors: [test_algorithm.py::test_struct_reduce]
    matrix: {size: [*small, {name: large, n: [20000]}]}
    structs:
      summary: {least: int, greatest: int, count: int}
    let: {item_bytes: 12}
    program: {files: [reduce-struct.cl, reduce.cl]}
    steps:
      - each: n
        in: $size.n
        let: *layout
        buffers:
          x: {type: int, len: n, fill: "randint(0, 10 ** 6)"}
          partials: {type: summary, len: groups}
          result: {type: summary, len: 1}
        steps:
          - {launch: reduce_groups, args: [x, partials, *n], <<: *grid}
          - *fold-partials
          - {check: result.least, equals: "min(concat(x, highest(int)))"}
          - {check: result.greatest, equals: "max(concat(x, lowest(int)))"}
          - {check: result.count, equals: n}
