version: 1
suite: pyopencl/algorithm
description: Prefix scans in three launches, and the selections that are built on them.

anchors:
  - &small {name: small, n: [0, 1, 10, 255, 256, 257, 1019, 1024, 1029, 4091, 4096, 4101]}
  - &large {name: large, n: [786432, 786437, 1048576, 1048577, 8388611]}
  - &methods [{name: parallel, serial: 0}, {name: sequential, serial: 1}]
  # For a round that scans n elements. A work-group takes two tiles, or more if it is narrow.
  - &layout {interval: 2048, groups: (n + interval - 1) // interval}
  - &extent {type: int, values: [n, interval]}
  - &grid {global: groups * width, local: width}
  - &scan-carries
    launch: scan_carries
    args: [carries, {type: int, value: groups}]
    global: width
    local: width

defaults:
  let:
    width: >-
      min([64, kernel.scan_totals.max_local_size, kernel.scan_carries.max_local_size,
           kernel.scan_write.max_local_size])

cases:
  - name: scan
    mirrors: [test_algorithm.py::test_scan]
    tags: [{name: smoke, only: {T: int, size: small}}]
    matrix:
      # Each long also has a digit in its upper half, which 32-bit arithmetic would lose.
      T: [{name: int, unit: 1}, {name: long, unit: 4294967297}]
      kind: [{name: inclusive, flag: 1}, {name: exclusive, flag: 0}]
      size: [*small, *large]
    program: {files: [add.cl, scan-sum.cl, scan.cl], defines: {T: $T.name}}
    steps:
      - each: n
        in: $size.n
        let: *layout
        buffers:
          x: {type: $T.name, len: n, fill: "choice(arange(10) * $T.unit)"}
          z: {type: $T.name, len: n}
          carries: {type: $T.name, len: groups + 1}
        steps:
          - {launch: scan_totals, args: [x, carries, *extent], <<: *grid}
          - *scan-carries
          - launch: scan_write
            args: [x, z, {type: int, value: $kind.flag}, carries, *extent]
            <<: *grid
          - {check: z, equals: "cumsum(x, exclusive=not $kind.flag)"}

  - name: scan-order
    description: The operator does not commute.
    mirrors: [test_algorithm.py::test_index_preservation]
    matrix:
      method: *methods
      size: [*small, *large]
    # Millions of steps in one work-item are for CPUs.
    requires: {when: device.cpu or not $method.serial}
    program: {files: [scan-order.cl, scan.cl]}
    steps:
      - each: n
        in: $size.n
        let: *layout
        buffers:
          own: {type: int, len: n}
          previous: {type: int, len: n}
          carries: {type: int, len: groups + 1}
        steps:
          - when: $method.serial
            steps:
              - {launch: scan_sequential, args: [own, previous, &n {type: int, value: n}], global: 1}
          - when: not $method.serial
            steps:
              - {launch: scan_totals, args: [carries, *extent], <<: *grid}
              - *scan-carries
              - {launch: scan_write, args: [own, previous, carries, *extent], <<: *grid}
          - {check: own, equals: arange(n)}
          - {check: previous, equals: "arange(-1, n - 1)"}

  - name: segmented-scan
    description: >-
      Inclusive and exclusive, over ten sets of up to 100 random boundaries at each size, and three
      fixed sets at n=10.
    mirrors: [test_algorithm.py::test_segmented_scan]
    timeout: 600
    matrix: {size: [*small, *large]}
    structs:
      segment: {sum: int, restarted: int}
    program: {files: [fp64.cl, scan-segmented.cl, scan.cl], defines: {T: int, FLAG: uchar}}
    steps:
      - each: n
        in: $size.n
        let: *layout
        buffers:
          x: {type: int, len: n, fill: "randint(0, 10)"}
          flags: {type: uchar, len: n}
          inclusive: {type: int, len: n}
          exclusive: {type: int, len: n}
          carries: {type: segment, len: groups + 1}
        steps:
          - each: set
            in: arange(10)
            let:
              # The first set also has boundaries at the edges of runs, tiles and intervals.
              edges: "[0, 15, 16, 1023, 1024, 2047, 2048, 4096][:8 * (set == 0)]"
              drawn: randint(0, n + 1, size=randint(2, 93, size=1)[0])
              starts: all = unique(concat(edges, drawn)); all[all < n]
            steps: &segmented
              - {store: flags, value: 0}
              - each: start
                in: starts
                steps:
                  - {store: flags, value: 1, offset: start, count: 1}
              - launch: scan_totals
                args: [x, &zero {type: int, value: 0}, flags, *zero, carries, *extent]
                <<: *grid
              - *scan-carries
              - launch: scan_write
                args: [x, *zero, flags, *zero, inclusive, *zero, exclusive, carries, *extent]
                <<: *grid
              - {check: inclusive, equals: "cumsum(x, offsets=concat(0, starts, n))"}
              - {check: exclusive, equals: "cumsum(x, offsets=concat(0, starts, n), exclusive=true)"}
          - each: [first, second]
            in: [[0, 9], [0, 3], [4, 6]]
            if: n == 10
            let: {starts: [first, second]}
            steps: *segmented

  - name: scan-at-offsets
    description: A segmented scan in place, of arrays that start inside their buffers.
    mirrors: [test_algorithm.py::test_scan_with_vectorargs_with_offsets]
    matrix:
      # The doubles have 36 bits: too many for a float, and few enough for exact sums.
      T:
        - {name: double, flag: long, set: 2 ** 32, fill: "randint(0, 2 ** 36) / 2 ** 36"}
        - {name: int, flag: uchar, set: 1, fill: "randint(0, 10)"}
      method: *methods
    structs:
      segment: {sum: $T.name, restarted: int}
    program: {files: [fp64.cl, scan-segmented.cl, scan.cl], defines: {T: $T.name, FLAG: $T.flag}}
    steps:
      - each: n
        in: [0, 1, 20, 1024, 4101]
        let: *layout
        buffers:
          x: {type: $T.name, len: 3 + n + 2, fill: $T.fill}
          flags: {type: $T.flag, len: 5 + n, fill: "$T.set * (randint(0, n // 4 + 1) == 0)"}
          exclusive: {type: $T.name, len: n}
          carries: {type: segment, len: groups + 1}
        steps:
          - when: $method.serial
            steps:
              - launch: scan_sequential
                args:
                  [x, &x-offset {type: int, value: 3 * sizeof($T.name)},
                   flags, &flags-offset {type: int, value: 5 * sizeof($T.flag)},
                   x, *x-offset, exclusive, *n]
                global: 1
          - when: not $method.serial
            steps:
              - launch: scan_totals
                args: [x, *x-offset, flags, *flags-offset, carries, *extent]
                <<: *grid
              - *scan-carries
              - launch: scan_write
                args: [x, *x-offset, flags, *flags-offset, x, *x-offset, exclusive, carries, *extent]
                <<: *grid
          - check: x
            equals: concat(x[:3], cumsum(x[3:-2], flags=flags[5:] != 0), x[-2:])
          - {check: exclusive, equals: "cumsum(x[3:-2], flags=flags[5:] != 0, exclusive=true)"}

  - name: copy-if
    mirrors: [test_algorithm.py::test_copy_if]
    matrix: {size: [*small, *large]}
    program: {files: [add.cl, scan-select.cl, scan.cl], defines: {T: int, COPY_IF: 1}}
    steps:
      - each: n
        in: $size.n
        let: &above {<<: *layout, wanted: "x[x > 300]"}
        buffers: &selection
          x: {type: int, len: n, fill: "randint(0, 1000)"}
          chosen: {type: int, len: n}
          carries: {type: int, len: groups + 1}
        steps:
          - &count-above
            launch: scan_totals
            args: [x, &threshold {type: int, value: 300}, carries, *extent]
            <<: *grid
          - *scan-carries
          - {launch: scan_write, args: [x, *threshold, chosen, carries, *extent], <<: *grid}
          - &check-count {check: carries, offset: groups, count: 1, equals: len(wanted)}
          - &check-chosen {check: chosen, equals: "concat(wanted, chosen[len(wanted):])"}

  - name: partition
    mirrors: [test_algorithm.py::test_partition]
    matrix: {size: [*small, *large]}
    program: {files: [add.cl, scan-select.cl, scan.cl], defines: {T: int, PARTITION: 1}}
    steps:
      - each: n
        in: $size.n
        let: *above
        buffers:
          <<: *selection
          others: {type: int, len: n}
        steps:
          - *count-above
          - *scan-carries
          - {launch: scan_write, args: [x, *threshold, chosen, others, carries, *extent], <<: *grid}
          - *check-count
          - *check-chosen
          - {check: others, equals: "concat(x[x <= 300], others[n - len(wanted):])"}

  - name: unique
    mirrors: [test_algorithm.py::test_unique]
    matrix: {size: [*small, *large]}
    program: {files: [add.cl, scan-select.cl, scan.cl], defines: {T: int, UNIQUE: 1}}
    steps:
      - each: n
        in: $size.n
        let:
          <<: *layout
          counts: bincount(randint(0, 1000, size=n), minlength=1000)
          wanted: nonzero(counts)
        buffers:
          <<: *selection
          x: {type: int, len: n, fill: "repeat(arange(1000), counts)"}
        steps:
          - {launch: scan_totals, args: [x, carries, *extent], <<: *grid}
          - *scan-carries
          - {launch: scan_write, args: [x, chosen, carries, *extent], <<: *grid}
          - *check-count
          - *check-chosen
