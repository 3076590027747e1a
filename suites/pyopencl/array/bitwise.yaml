version: 1
suite: pyopencl/array
description: Bitwise operators for every pair of signed integer types.

anchors:
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}

defaults:
  mirrors: [test_array.py::test_bitwise]
  matrix:
    size:
      - {name: small, n: [0, 1, 16, wg, wg + 1]}
      - {name: large, n: [20011]}
  program: {files: [common.cl, bitwise.cl]}

cases:
  - name: bitwise
    steps:
      - for: [A, B, R]
        in: [[char, char, char], [char, short, short], [char, int, int], [char, long, long],
             [short, char, short], [short, short, short], [short, int, int], [short, long, long],
             [int, char, int], [int, short, int], [int, int, int], [int, long, long],
             [long, char, long], [long, short, long], [long, int, long], [long, long, long]]
        let: {wg: "minimum(64, kernel.bitwise_{A}_{B}.max_local_size)"}
        steps:
          - each: n
            in: $size.n
            # The last element of each input is its scalar.
            let:
              left: "stack(x[:n], x[:n], x[n])"
              right: "stack(y[:n], y[n], y[:n])"
            buffers:
              x: {type: "{A}", len: n + 1, fill: randbits()}
              y: {type: "{B}", len: n + 1, fill: randbits()}
              results: {type: "{R}", shape: [3, 3, n]}
              updated: {type: "{A}", shape: [2, 3, n], fill: randbits()}
              inverted: {type: "{A}", len: n}
            steps:
              - <<: *grid
                launch: bitwise_{A}_{B}
                args: [results, updated, updated, inverted, x, y,
                       {type: "{A}", value: "x[n]"}, {type: "{B}", value: "y[n]"}, *n]
              - {check: results, equals: "stack(left & right, left | right, left ^ right, axis=1)"}
              - check: updated
                equals: "b = right[:2]; {A}(stack(updated[:, 0] & b, updated[:, 1] | b, updated[:, 2] ^ b, axis=1))"
              - {check: inverted, equals: "~x[:n]"}

  - name: narrow-integers
    let: {wg: "minimum(64, kernel.narrow.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: long, len: n, fill: randbits()}
          i8: {type: char, len: n}
          i16: {type: short, len: n}
          i32: {type: int, len: n}
        steps:
          - {<<: *grid, launch: narrow, args: [i8, i16, i32, x, *n]}
          - {check: i8, equals: char(x)}
          - {check: i16, equals: short(x)}
          - {check: i32, equals: int(x)}
