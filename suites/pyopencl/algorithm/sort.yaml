version: 1
suite: pyopencl/algorithm
description: Radix sorts on scans of structs, and bitonic sorts.

anchors:
  - &extent {type: int, values: [n, interval]}
  - &grid {global: groups * width, local: width}
  - &one-group {global: width, local: width}
  - &n {type: int, value: n}
  # Sorts `keys` and `values` on their low `bits`, a multiple of 4, by way of the spare buffers.
  - &radix-sort
    each: shift
    in: arange(0, bits, 4)
    steps:
      - for: [keys, values, new_keys, new_values, shift]
        in:
          - [keys, values, spare_keys, spare_values, shift]
          - [spare_keys, spare_values, keys, values, shift + 2]
        steps:
          - when: serial
            steps:
              - launch: scan_sequential
                args: ["{keys}", &shift {type: int, value: "{shift}"}, "{values}", "{new_keys}",
                       "{new_values}", *n]
                global: 1
          - when: not serial
            steps:
              - {launch: scan_totals, args: ["{keys}", *shift, carries, *extent], <<: *grid}
              - {launch: scan_carries, args: [carries, {type: int, value: groups}], <<: *one-group}
              - launch: scan_write
                args: ["{keys}", *shift, "{values}", "{new_keys}", "{new_values}", carries, *extent]
                <<: *grid
  - &radix-layout
    interval: 2048
    groups: (n + interval - 1) // interval
    width: >-
      min([64, kernel.main.scan_totals.max_local_size, kernel.main.scan_carries.max_local_size,
           kernel.main.scan_write.max_local_size])
    order: argsort(keys)
  - &tally
    tally: {zeros: int, ones: int, twos: int, threes: int}

  # Sorts `keys` and `indices`, of n elements, in lines of `length` with a stride of `inner`.
  - &bitonic-sort
    - launch: merge_near
      args: [keys, indices, {type: int, values: [n, length, inner, 2, "minimum(length, block)"]}]
      <<: &pairs {global: (n + block - 1) // block * width, local: width}
    - each: run
      in: 2 ** arange(1, 20)
      if: run > block and run <= length
      steps:
        - each: distance
          in: run >> arange(1, 20)
          if: distance >= block
          steps:
            - launch: merge_far
              args: [keys, indices, {type: int, values: [n, length, inner, run, distance]}]
              <<: *pairs
        - launch: merge_near
          args: [keys, indices, {type: int, values: [n, length, inner, run, run]}]
          <<: *pairs
    - {check: keys, equals: "sort(keys, axis=1)"}
    - {check: indices, equals: "argsort(keys, axis=1)"}
  - &bitonic-layout
    width: 2 ** ilogb(min([64, kernel.merge_near.max_local_size, kernel.merge_far.max_local_size]))
    block: 2 * width
  - &bitonic-types
    # The range of the ints makes some of them equal.
    - {name: int, fill: "randint(-length, length + 1) * 4099"}
    - {name: float, fill: "uniform(-1, 1)"}
    - {name: double, fill: "1 + uniform(-1, 1) / 2 ** 20"}

cases:
  - name: radix-sort
    description: Keys of 16 bits. Each carries its index, so that the sort must be stable.
    mirrors: [test_algorithm.py::test_sort]
    timeout: 600
    matrix:
      method: [{name: parallel, serial: 0}, {name: sequential, serial: 1}]
      size:
        - {name: small, n: [0, 1, 10, 255, 256, 257, 1019, 1024, 1029, 4091, 4096, 4101]}
        - {name: large, n: [786432, 786437, 1048576, 1048577]}
    structs: *tally
    program: {files: [scan-radix.cl, scan.cl], defines: {VALUE: int}}
    steps:
      - each: n
        in: $size.n
        let: {<<: *radix-layout, bits: 16, serial: $method.serial}
        buffers:
          keys: {type: int, len: n, fill: "randint(0, 2 ** bits)"}
          values: {type: int, len: n, fill: arange(n)}
          spare_keys: {type: int, len: n}
          spare_values: {type: int, len: n}
          carries: {type: tally, len: groups + 1}
        steps:
          - *radix-sort
          - {check: keys, equals: "keys[order]"}
          - {check: values, equals: order}

  - name: key-value-sort
    description: Groups values by key, and finds where each group starts, empty ones included.
    mirrors: [test_algorithm.py::test_key_value_sorter]
    matrix:
      size: [{name: small, n: [0, 1, 1024, 4101]}, {name: large, n: [100000]}]
    structs: *tally
    programs:
      main: {files: [scan-radix.cl, scan.cl], defines: {VALUE: long}}
      groups: {files: [scan-starts.cl, scan.cl]}
    let:
      key_count: 2000
      # One start for each key and one for the end, in intervals of 1024.
      start_intervals: 2
      start_width: >-
        min([64, kernel.groups.mark_starts.max_local_size, kernel.groups.scan_totals.max_local_size,
             kernel.groups.scan_carries.max_local_size, kernel.groups.scan_write.max_local_size])
    steps:
      - each: n
        in: $size.n
        let: {<<: *radix-layout, bits: 12, serial: 0}
        buffers:
          keys: {type: int, len: n, fill: "randint(0, key_count)"}
          values: {type: long, len: n, fill: randbits(long)}
          spare_keys: {type: int, len: n}
          spare_values: {type: long, len: n}
          carries: {type: tally, len: groups + 1}
          starts: {type: int, len: key_count + 1, fill: n}
          start_carries: {type: int, len: start_intervals + 1}
        steps:
          - *radix-sort
          - launch: groups.mark_starts
            args: [starts, keys, *n]
            global: (n + start_width - 1) // start_width * start_width
            local: start_width
          - &over-starts
            launch: groups.scan_totals
            args: [starts, start_carries, {type: int, values: [key_count + 1, 1024]}]
            global: start_intervals * start_width
            local: start_width
          - launch: groups.scan_carries
            args: [start_carries, {type: int, value: start_intervals}]
            global: start_width
            local: start_width
          - {<<: *over-starts, launch: groups.scan_write}
          - {check: keys, equals: "keys[order]"}
          - {check: values, equals: "values[order]"}
          - {check: starts, equals: "searchsorted(keys[order], arange(key_count + 1))"}

  - name: bitonic-sort
    description: Along the middle axis of three.
    mirrors: [test_algorithm.py::test_bitonic_sort]
    matrix: {T: *bitonic-types}
    program: &bitonic {files: [fp64.cl, bitonic.cl], defines: {T: $T.name}}
    let: *bitonic-layout
    steps:
      - each: length
        in: [1, 4, 16, 128, 512]
        let: {inner: 3, n: 2 * length * inner}
        buffers:
          keys: {type: $T.name, shape: [2, length, inner], fill: $T.fill}
          indices: {type: int, shape: [2, length, inner], fill: "broadcast_to(arange(length)[:, None])"}
        steps: *bitonic-sort

  - name: bitonic-argsort
    mirrors: [test_algorithm.py::test_bitonic_argsort]
    matrix:
      T: *bitonic-types
      size: [{name: small, n: [0, 1, 4, 128, 1024]}, {name: large, n: [16384, 262144]}]
    program: *bitonic
    let: *bitonic-layout
    steps:
      - each: n
        in: $size.n
        let: {inner: 1, length: n}
        buffers:
          keys: {type: $T.name, shape: [1, n], fill: $T.fill}
          indices: {type: int, shape: [1, n], fill: arange(n)}
        steps: *bitonic-sort
