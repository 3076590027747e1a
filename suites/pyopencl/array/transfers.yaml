version: 1
suite: pyopencl/array
description: Arrays that go to the device and come back, by reads, writes and maps.

cases:
  - name: round-trip
    description: Memory holds an array in C order as it is, and one in Fortran order as its transpose.
    mirrors: [test_array.py::test_stride_preservation, test_array.py::test_ravel]
    matrix:
      T: [float, double]
      size:
        - {name: small, shapes: [[1, 1], [3, 3], [10, 4], [8, 8]]}
        - {name: large, shapes: [[1001, 333]]}
    steps:
      - each: [rows, columns]
        in: $size.shapes
        let: {matrix: "normal(0, 1, [rows, columns])"}
        steps:
          - for: stored
            in: [matrix, transpose(matrix)]
            buffers:
              sent: {type: $T, len: rows * columns, fill: "{stored}", memory: host}
              x: {type: $T, len: rows * columns}
              back: {type: $T, len: rows * columns, memory: host}
            steps:
              - {write: x, from: sent}
              - {read: x, to: back}
              - {check: back, equals: "{stored}"}

  - name: read-twice
    description: A transpose shares its array's buffer, so getting both reads what a kernel wrote twice.
    mirrors: [test_array.py::test_transpose]
    matrix:
      size:
        - {name: small, n: [1, wg, wg + 1, 10 * 20 * 30]}
        - {name: large, n: [100003]}
    program: &elementwise {files: [common.cl, elementwise.cl], defines: {T: float}}
    let: {wg: "minimum(64, kernel.copy.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: uniform()}
          z: {type: float, len: n}
          first: {type: float, len: n, memory: host}
          second: {type: float, len: n, memory: host}
        steps:
          - <<: &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
            launch: copy
            args: [z, &zero {type: long, value: 0}, x, *zero, &n {type: long, value: n}]
          - {read: z, to: first}
          - {check: first, equals: x}
          - {read: z, to: second}
          - {check: second, equals: x}

  - name: read-every-third-row
    mirrors: [test_array.py::test_skip_slicing]
    matrix:
      size:
        - {name: small, shapes: [[1, 1], [4, 4], [7, 5], [4, 64]]}
        - {name: large, shapes: [[10, 20011]]}
    steps:
      - each: [rows, columns]
        in: $size.shapes
        buffers:
          x: {type: long, shape: [rows, columns], fill: randbits()}
        steps:
          - each: row
            in: arange(0, rows, 3)
            buffers:
              back: {type: long, len: columns + 1, memory: host}
            steps:
              - {read: x, to: back, from-offset: row * columns, count: columns}
              - {check: back, equals: "concat(x[row], back[columns])"}

  - name: map-to-host
    description: A map shows what the device wrote, and after the unmap a kernel sees what the host wrote.
    mirrors: [test_array.py::test_map_to_host]
    matrix:
      flags: [read-write, alloc-host-ptr]
      size:
        # The length, the element that the device writes, and the one that the host writes.
        - {name: small, rounds: [[1, 0, 0], [64, 63, 0], [65, 0, 64], [5 * 6 * 7, 141, 59]]}
        - {name: large, rounds: [[100003, 100002, 50000]]}
    program: *elementwise
    let: {wg: "min([64, kernel.fill.max_local_size, kernel.copy.max_local_size])"}
    steps:
      - each: [n, by_device, by_host]
        in: $size.rounds
        let:
          mapped: where(arange(n) == by_device, 10, 0)
          unmapped: where(arange(n) == by_host, 20, mapped)
        buffers:
          x: {type: float, len: n, flags: $flags}
          seen: {type: float, len: n}
        steps:
          - {fill: x, value: 0}
          - <<: *grid
            launch: fill
            args: [x, {type: long, value: by_device}, {type: float, value: 10}, {type: long, value: 1}]
          - {map: x, as: view}
          - {check: view, equals: mapped}
          - {store: view, value: 20, offset: by_host, count: 1}
          - unmap: view
          - {<<: *grid, launch: copy, args: [seen, *zero, x, *zero, *n]}
          - {check: seen, equals: unmapped}
          - {check: x, equals: unmapped}
