version: 1
suite: pyopencl/array
description: Gathering and scattering through arrays of indices.

anchors:
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &program {files: [common.cl, indexing.cl], defines: {T: int}}

defaults:
  matrix:
    size:
      - {name: small, n: [0, 1, 3, 6, wg - 1, wg, wg + 1, 1001]}
      - {name: large, n: [50021]}
  program: *program

cases:
  - name: put-one-value
    description: The indices and the value are made on the device. The last element is not a target.
    mirrors: [test_array.py::test_fancy_fill]
    let: {wg: "min([64, kernel.ramp.max_local_size, kernel.put.max_local_size])"}
    steps:
      - each: n
        in: $size.n
        buffers:
          places: {type: int, len: n}
          value: {type: int, len: 1}
          z: {type: int, len: n + 1, fill: 0}
        steps:
          - {<<: *grid, launch: ramp, args: [places, {type: int, value: n - 1}, {type: int, value: -1}, *n]}
          - {<<: *grid, launch: ramp, args: [value, {type: int, value: 8}, {type: int, value: 1}, {type: long, value: 1}]}
          - {<<: *grid, launch: put, args: [z, value, {type: int, value: 0}, places, *n]}
          - {check: places, equals: flip(arange(n))}
          - {check: z, equals: "where(arange(n + 1) < n, 8, 0)"}

  - name: take-put
    description: Scatter and gather through a random permutation.
    mirrors: [test_array.py::test_fancy_indexing]
    tags: [{name: smoke, only: {size: small}}]
    matrix:
      size:
        - {name: small, n: [0, 1, wg - 1, wg, wg + 1, 1001]}
        - {name: large, n: [2 ** 20 + 2 ** 18 + 22]}
    let: {wg: "min([64, kernel.take.max_local_size, kernel.put.max_local_size])"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: int, len: n, fill: 20000 + arange(n)}
          places: {type: int, len: n, fill: permutation(n)}
          scattered: {type: int, len: n}
          gathered: {type: int, len: n}
        steps:
          - {<<: *grid, launch: put, args: [scattered, x, {type: int, value: 1}, places, *n]}
          - {check: scattered, equals: "put(scattered, places, x)"}
          - {<<: *grid, launch: take, args: [gathered, x, places, *n]}
          - {check: gathered, equals: "x[places]"}

  - name: put-into-nine
    description: One kernel scatters nine different arrays into nine others, and leaves four places of each alone.
    mirrors: [test_array.py::test_multi_put]
    program: {<<: *program, defines: {T: float}}
    let: {wg: "minimum(64, kernel.put_nine.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        if: n > 0
        buffers:
          x: {type: float, shape: [9, n], split: true, fill: normal()}
          z: {type: float, shape: [9, n + 4], split: true}
          places: {type: int, len: n, fill: "permutation(n + 4)[:n]"}
        steps:
          - {<<: *grid, launch: put_nine, args: [z, x, places, *n]}
          - {check: z, equals: "transpose(put(transpose(z), places, transpose(x)))"}
