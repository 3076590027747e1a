version: 1
suite: pyopencl/array
description: Empty and huge arrays, pools and shared virtual memory.

anchors:
  - &n {type: long, value: n}
  - &zero {type: long, value: 0}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &size
    - {name: small, n: [1, wg, wg + 1, 2000]}
    - {name: large, n: [100003]}
  - &allocators {files: [common.cl, allocators.cl], defines: {R: $T}}
  - &allocator-group min([64, kernel.ramp.max_local_size, kernel.shift.max_local_size, kernel.add.max_local_size])

cases:
  - name: zero-size
    description: Arrays with no element, and one with no dimension, which has one element.
    mirrors: [test_array.py::test_zero_size_array]
    program: {files: [common.cl, elementwise.cl], defines: {T: float}}
    let: {wg: "min([64, kernel.fill.max_local_size, kernel.add.max_local_size])"}
    steps:
      - for: dims
        in: ["[0]", "[1]", "[3, 0, 2]", "[0, 5]", "[5, 0]"]
        let: {n: "prod({dims})"}
        buffers:
          a: &array {type: float, len: n}
          b: *array
          c: *array
        steps:
          - {<<: *grid, launch: fill, args: [a, *zero, {type: float, value: 0}, *n]}
          - {<<: *grid, launch: fill, args: [b, *zero, {type: float, value: 1}, *n]}
          - {<<: *grid, launch: add, args: [c, a, b, *n], event: added}
          - when: n == 0
            label: an empty array has no buffer
            steps:
              - {<<: *grid, launch: add, args: [null, null, null, *n], after: added, event: added}
          - {marker: main, after: added, event: marked}
          - wait: marked
          - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: added, equals: CL_COMPLETE}
          - {check: a, equals: 0}
          - {check: c, equals: 1}
          - when: n > 0
            buffers:
              back: {type: float, len: n, memory: host}
            steps:
              - {read: c, to: back}
              - {write: a, from: back}
              - {check: a, equals: 1}

  - name: huge-array
    description: >
      One element more than 2 GiB is zeroed by a fill command, set to 1, and replaced by 2x - 3. Each kernel counts the
      wrong elements that it finds, and at each stage the host reads windows from the first element to the last.
    mirrors: [test_array.py::test_zeros_large_array]
    matrix:
      size: [{name: small, bytes: 2 ** 13}, {name: large, bytes: 2 ** 31}]
    requires:
      allocation: $size.bytes + 8
      when: device.address_bits == 64 or $size.bytes < 2 ** 31
    steps:
      - for: T
        in: [float, double]
        steps:
          # It is the size that is tested, so the device's widest type is enough.
          - when: sizeof({T}) == (8 if device.fp64 else 4)
            program: {files: [common.cl, huge.cl], defines: {T: "{T}"}}
            let:
              wg: minimum(256, kernel.audit_and_update.max_local_size)
              n: $size.bytes // sizeof({T}) + 1
              width: 100
              starts: arange(9) * (n - width) // 8
            buffers:
              x: {type: "{T}", len: n, poison: false}
              wrong: {type: uint, len: 1, fill: 0}
            steps:
              # Fresh memory is often zero already.
              - {each: start, in: starts, steps: [{store: x, value: 7, offset: start, count: width}]}
              - {fill: x, type: uchar, value: 0}
              - each: [before, factor, term]
                in: [[0, 0, 1], [1, 2, -3]]
                steps:
                  - {each: start, in: starts, steps: [&window {check: x, offset: start, count: width, equals: before}]}
                  - launch: audit_and_update
                    args: [x, wrong, {type: "{T}", value: before}, {type: "{T}", value: factor},
                           {type: "{T}", value: term}, {type: ulong, value: n}]
                    global: (n + wg - 1) // wg * wg
                    local: wg
                  - {check: wrong, equals: 0}
              - {each: start, in: starts, steps: [{<<: *window, equals: -1}]}

  - name: pooled-buffers
    description: A pool's blocks are made resident at once, are longer than the arrays, and are used again for shorter ones.
    mirrors: [test_array.py::test_mem_pool_with_arrays]
    matrix: {size: *size}
    program: {<<: *allocators, defines: {R: float}}
    let: {wg: *allocator-group, lengths: $size.n, room: max(lengths) + 48}
    buffers:
      floats: {type: float, len: room}
      longs: {type: long, len: room}
      shifted: {type: long, len: room}
    steps:
      - migrate: [floats, longs, shifted]
      - each: n
        in: flip(lengths)
        buffers:
          values: {type: long, len: n, fill: randbits() // 2, memory: host}
        steps:
          - {<<: *grid, launch: ramp, args: [floats, {type: float, value: n}, *n]}
          - {write: longs, from: values}
          - {<<: *grid, launch: shift, args: [shifted, longs, {type: long, value: 4000}, *n]}
          - {check: floats, count: n, equals: n + arange(n)}
          - {check: shifted, count: n, equals: values + 4000}
      - {check: floats, offset: room - 48, count: 48, equals: "floats[-48:]"}
      - {check: shifted, offset: room - 48, count: 48, equals: "shifted[-48:]"}

  - name: svm-arrays
    description: Two queues do the same work on coarse-grained SVM. With a pool, each allocation serves a second array.
    mirrors: [test_array.py::test_arrays_with_svm_allocators]
    matrix:
      T: [float, double]
      size: *size
    program: *allocators
    queues: {side: {}}
    let: {wg: *allocator-group}
    steps:
      - each: n
        in: $size.n
        steps:
          - each: uses
            in: [1, 2]
            buffers:
              floats_main: &floats {type: float, len: n, memory: svm}
              floats_side: *floats
              longs_main: &longs {type: long, len: n, memory: svm}
              longs_side: *longs
              sums_main: &sums {type: $T, len: n, memory: svm}
              sums_side: *sums
            steps:
              - each: use
                in: arange(uses)
                buffers:
                  values: {type: long, len: n, fill: "randint(-2 ** 20, 2 ** 20) * 2 ** randint(0, 16)", memory: host}
                  back_main: &back {type: $T, len: n, memory: host}
                  back_side: *back
                steps:
                  - for: Q
                    in: [main, side]
                    steps:
                      - {<<: *grid, queue: "{Q}", launch: ramp, args: ["floats_{Q}", {type: float, value: use}, *n]}
                      - {queue: "{Q}", copy: values, to: "longs_{Q}", blocking: false}
                      - {<<: *grid, queue: "{Q}", launch: shift, args: ["longs_{Q}", "longs_{Q}", {type: long, value: 4000}, *n]}
                      - {<<: *grid, queue: "{Q}", launch: add, args: ["sums_{Q}", "floats_{Q}", "longs_{Q}", *n]}
                      - {queue: "{Q}", copy: "sums_{Q}", to: "back_{Q}", blocking: false}
                      - when: use == uses - 1
                        label: freed behind the work that uses them
                        steps:
                          - {queue: "{Q}", free: "floats_{Q}"}
                          - {queue: "{Q}", free: "longs_{Q}"}
                          - {queue: "{Q}", free: "sums_{Q}"}
                  - for: Q
                    in: [main, side]
                    steps:
                      - finish: "{Q}"
                      - {check: "back_{Q}", equals: use + arange(n) + $T(values + 4000)}
