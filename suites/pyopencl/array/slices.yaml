version: 1
suite: pyopencl/array
description: Kernels and copies that start at any element of a buffer. What lies outside a slice must stay as it was.

anchors:
  - &n {type: long, value: n}
  - &zero {type: long, value: 0}
  - &start {type: long, value: start}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &elementwise {files: [common.cl, elementwise.cl], defines: {T: $T}}
  # Puts the n elements of {x} into both results from `start` on: once by a kernel, and once by a copy command.
  - &place
    - {<<: *grid, launch: copy, args: [by_kernel, *start, "{x}", *zero, *n]}
    - {copy: "{x}", to: by_command, to-offset: start}

defaults:
  program: {<<: *elementwise, defines: {T: float}}

cases:
  - name: slice
    description: Twenty random ranges, with the whole, both ends and empty ones.
    mirrors: [test_array.py::test_slice]
    matrix:
      size: [{name: small, len: 301}, {name: large, len: 20000}]
    let:
      wg: minimum(64, kernel.affine.max_local_size)
      total: $size.len
      edges: [[0, total], [0, 1], [total - 1, total], [0, 0], [total, total], [7, 7], [1, wg + 1], [wg, 2 * wg + 1]]
    buffers:
      x: {type: float, len: total, fill: uniform()}
      y: {type: float, len: total, fill: uniform(), memory: host}
      z: {type: float, len: total}
    steps:
      - each: [start, stop]
        in: concat(edges, sort(randint(0, total + 1, [20, 2]), axis=1))
        let:
          n: stop - start
          inside: (arange(total) >= start) & (arange(total) < stop)
        buffers:
          doubled: {type: float, len: n}
        steps:
          - <<: *grid
            launch: affine
            args: [doubled, *zero, x, *start, &two {type: float, value: 2}, &nothing {type: float, value: 0}, *n]
          - {check: doubled, equals: "2 * x[start:stop]"}
          - {<<: *grid, launch: affine, args: [z, *start, x, *start, *two, *nothing, *n]}
          - &assigned {check: z, equals: "where(inside, 2 * x, z)"}
          - reset: [z]
          - when: n > 0
            steps:
              - {copy: doubled, to: z, to-offset: start}
              - *assigned
              - {write: z, from: y, from-offset: start, to-offset: start, count: n}
              - {check: z, equals: "where(inside, y, z)"}
              - reset: [z]

  - name: adjacent-difference
    description: Both operands are one buffer, a single element apart.
    mirrors: [test_array.py::test_diff]
    matrix:
      size:
        - {name: small, n: [0, 1, wg - 1, wg, wg + 1, 1001]}
        - {name: large, n: [19999]}
    let: {wg: "minimum(64, kernel.subtract.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n + 1, fill: uniform()}
          z: {type: float, len: n}
        steps:
          - {<<: *grid, launch: subtract, args: [z, x, {type: long, value: 1}, x, *zero, *n]}
          - {check: z, equals: "x[1:] - x[:n]"}

  - name: concatenate
    mirrors: [test_array.py::test_concatenate]
    matrix:
      size:
        - {name: small, planes: [[1, 1], [3, 7], [1, wg], [15, 20]]}
        - {name: large, planes: [[101, 103]]}
    let: {wg: "minimum(64, kernel.copy.max_local_size)"}
    steps:
      - each: [rows, columns]
        in: $size.planes
        buffers:
          a: {type: float, shape: [5, rows, columns], fill: uniform()}
          b: {type: float, shape: [4, rows, columns], fill: uniform()}
          c: {type: float, shape: [3, rows, columns], fill: uniform()}
          by_kernel: {type: float, shape: [12, rows, columns]}
          by_command: {type: float, shape: [12, rows, columns]}
        steps:
          # Out of order, so that no later part hides an overrun.
          - for: [x, plane]
            in: [[c, 9], [a, 0], [b, 5]]
            let: {n: "size({x})", start: "{plane} * rows * columns"}
            steps: *place
          - {check: by_kernel, equals: "concat(a, b, c)"}
          - {check: by_command, equals: "concat(a, b, c)"}

  - name: stack
    description: >
      Two arrays joined on a new slowest axis. That is the first in C order and the last in Fortran order,
      and the device does the same for both.
    mirrors: [test_array.py::test_stack]
    matrix:
      T: [float, double]
      size:
        - {name: small, shapes: [[1, 1, 1], [1, 1, 2], [1, 2, 2], [2, 2, 2], [1, 1, wg], [3, 5, 7]]}
        - {name: large, shapes: [[31, 37, 41]]}
    program: *elementwise
    let: {wg: "minimum(64, kernel.copy.max_local_size)"}
    steps:
      - each: [planes, rows, columns]
        in: $size.shapes
        let: {n: planes * rows * columns}
        buffers:
          a: &block {type: $T, shape: [planes, rows, columns], fill: uniform()}
          b: *block
          by_kernel: {type: $T, len: 2 * n}
          by_command: {type: $T, len: 2 * n}
        steps:
          - for: [x, place]
            in: [[b, 1], [a, 0]]
            let: {start: "{place} * n"}
            steps: *place
          - {check: by_kernel, equals: "stack(a, b)"}
          - {check: by_command, equals: "stack(a, b)"}

  - name: fill-views
    description: The second half of each of two rows is filled through a view.
    mirrors: [test_array.py::test_meshmode_view]
    matrix:
      size:
        - {name: small, n: [1, 6, wg - 1, wg, wg + 1]}
        - {name: large, n: [20011]}
    let: {wg: "minimum(64, kernel.fill.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          z: {type: float, shape: [2, 2 * n]}
        steps:
          - {<<: *grid, launch: fill, args: [z, *zero, *nothing, {type: long, value: 4 * n}]}
          - each: row
            in: [0, 1]
            let: {start: (2 * row + 1) * n}
            steps:
              - {<<: *grid, launch: fill, args: [z, *start, {type: float, value: row + 1}, *n]}
          - {check: z, equals: "repeat([0, 1, 0, 2], n)"}
