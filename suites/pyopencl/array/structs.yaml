version: 1
suite: pyopencl/array
description: Arrays of vectors and of structs.

anchors:
  - &n {type: long, value: n}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}

defaults:
  matrix:
    size:
      - {name: small, n: [1, wg - 1, wg, wg + 1, 100, 1000]}
      - {name: large, n: [100003]}
  program: {files: [common.cl, structs.cl]}
  structs:
    pair: {low: int, high: int}
    triple: {low: int, high: int, spare: int}

cases:
  - name: fill-vectors
    description: Each buffer has one more element than is filled, which must stay as it was.
    mirrors: [test_array.py::test_vector_fill]
    let: {wg: "minimum(64, kernel.fill_vectors.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        if: n > 0
        buffers:
          z: {type: float4, len: n + 1}
        steps:
          - for: vector
            in: ["[0, 0, 1, 0]", "[1.5, -2.25, 3e10, 4e-10]"]
            steps:
              - {<<: *grid, launch: fill_vectors, args: [z, {type: float4, value: "{vector}"}, *n]}
              - {check: z, count: n, equals: "{vector}"}
          - {fill: z, type: uchar, value: 0, count: n}
          - {check: z, count: n, equals: 0}
          - {check: z, offset: n, count: 1, equals: "z[n]"}

  - name: zero-structs
    description: A struct of 12 bytes is no valid pattern, so the fill command repeats one byte.
    mirrors: [test_array.py::test_custom_type_zeros]
    requires: {opencl: 1.2}
    let: {wg: 64}
    buffers:
      layout: {type: uint, len: 4}
    steps:
      - {launch: triple_layout, args: [layout], global: 1}
      - {check: layout, equals: [12, 0, 4, 8]}
      - each: n
        in: $size.n
        buffers: &triples
          z: {type: triple, len: n + 1}
        steps:
          - {fill: z, type: uchar, value: 0, count: n}
          - for: field
            in: [low, high, spare]
            steps:
              - {check: "z.{field}", equals: "where(arange(n + 1) < n, 0, z.{field})"}

  - name: fill-structs
    description: The value is a struct passed to the kernel by value.
    mirrors: [test_array.py::test_custom_type_fill]
    let: {wg: "minimum(64, kernel.fill_triples.max_local_size)"}
    steps:
      - each: n
        in: $size.n
        buffers: *triples
        steps:
          - each: [low, high, spare]
            in: [[0, 0, 0], [-123456789, 2000000011, 987654321]]
            steps:
              - <<: *grid
                launch: fill_triples
                args: [z, {type: triple, fields: {low: low, high: high, spare: spare}}, *n]
              - for: field
                in: [low, high, spare]
                steps:
                  - {check: "z.{field}", equals: "where(arange(n + 1) < n, {field}, z.{field})"}

  - name: take-put-structs
    description: Every third struct is gathered, and scattered to its place in another array.
    mirrors: [test_array.py::test_custom_type_take_put]
    let: {wg: "min([64, kernel.take_pairs.max_local_size, kernel.put_pairs.max_local_size])"}
    steps:
      - each: total
        in: $size.n
        let: {n: (total + 2) // 3}
        buffers:
          x: {type: pair, len: total, fields: {low: arange(total), high: "randbits(int, total)"}}
          places: {type: int, len: n, fill: 3 * arange(n)}
          taken: {type: pair, len: n}
          z: {type: pair, len: total}
        steps:
          - {<<: *grid, launch: take_pairs, args: [taken, x, places, *n]}
          - {<<: *grid, launch: put_pairs, args: [z, taken, places, *n]}
          - for: field
            in: [low, high]
            steps:
              - {check: "taken.{field}", equals: "x.{field}[places]"}
              - {check: "z.{field}", equals: "where(arange(total) % 3 == 0, x.{field}, z.{field})"}

  - name: struct-parameter-is-a-copy
    description: Complex arithmetic passes structs to functions by value, and a function may change its own copy.
    matrix: {}
    let: {wg: "minimum(64, kernel.measure_pairs.max_local_size)", n: 333}
    buffers:
      x: {type: pair, len: n, fields: {low: "randint(-1000, 1000, n)", high: "randint(-1000, 1000, n)"}}
      widths: {type: int, len: n}
      z: {type: pair, len: n}
    steps:
      - {<<: *grid, launch: measure_pairs, args: [widths, z, x, *n]}
      - {check: widths, equals: abs(x.high - x.low)}
      - {check: z.low, equals: x.low}
      - {check: z.high, equals: x.high}
