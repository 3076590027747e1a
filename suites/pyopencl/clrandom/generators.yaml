version: 1
suite: pyopencl/clrandom
description: The counter-based generators, bit for bit, and the distributions drawn from them.

anchors:
  - &generators
    - name: philox
      width: 2
      answers: [[0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8], [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
                [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]]
    - name: threefry
      width: 4
      answers: [[0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8], [0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732],
                [0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84]]
  # The first n words of the generator, and the reals that generators.cl makes of them.
  - &stream
    key: randint(0, 2**32, 4)
    words: ravel(${generator.name}4x32(stack(arange((n + 3) // 4), 0, 0, 0, axis=-1), key[:$generator.width]))
    unit: (words >> 8) * 0x1p-24
    # Normal values are slow to work out, so of a long run only the first are.
    head: minimum(n, 10007)
    pairs: reshape(unit[:head + head % 2], -1, 2)
    gauss: ravel(sqrt(-2 * log(1 - pairs[:, :1])) * stack(cospi(2 * pairs.y), sinpi(2 * pairs.y), axis=-1))[:head]
  - &n {type: uint, value: n}
  - &key {type: uint4, value: key}
  - &uniform
    launch: fill_{T}
    args: [z, *n, *key, {type: int, value: 0}, {type: "{T}", value: low}, {type: "{T}", value: high}]
    global: 256
  - &normal
    launch: fill_{T}
    args: [z, *n, *key, {type: int, value: 1}, {type: "{T}", value: 10}, {type: "{T}", value: 3}]
    global: 256
  - &integers
    launch: fill_{T}
    args: [z, *n, *key, {type: "{T}", value: low}, {type: long, value: span}, {type: long, value: 2**32}]
    global: 4096

defaults:
  program:
    file: generators.cl
    defines: {GENERATOR: "${generator.name}4x32"}

cases:
  - name: known-answers
    description: The answers published with Random123, for zeros, ones and the digits of pi; then random blocks.
    mirrors: [test_clrandom.py::test_clrandom_dtypes]
    tags: [smoke]
    matrix: {generator: *generators}
    buffers:
      counters:
        type: uint4
        len: 1001
        fill: concat(stack(0, 2**32 - 1, [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344]), randbits()[3:])
      keys:
        type: uint4
        len: 1001
        fill: concat(stack(0, 2**32 - 1, [0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89]), randbits()[3:])
      z: {type: uint4, len: 1001}
    steps:
      - {launch: blocks, args: [z, counters, keys], global: 1001}
      - {check: z, count: 3, equals: $generator.answers}
      - {check: z, equals: "${generator.name}4x32(counters, keys[:, :$generator.width])"}

  - name: types
    description: Ten elements of each type. A buffer of vectors is filled as one of scalars, padding and all.
    mirrors: [test_clrandom.py::test_clrandom_dtypes]
    matrix: {generator: *generators}
    steps:
      - for: [E, T]
        in: [[float, float], [double, double], [float2, float], [float3, float], [float4, float]]
        let: {<<: *stream, n: "10 * sizeof({E}) // sizeof({T})", low: 0, high: 1}
        buffers:
          z: {type: "{E}", len: 10}
        steps:
          - *uniform
          - {check: z, equals: "reshape(unit[:n], 10, -1)[:, :lanes()]"}
          - *normal
          - {check: z, equals: "reshape(10 + 3 * gauss, 10, -1)[:, :lanes()]", abs: &normal-bound "200 * epsilon()"}
      - for: [T, low]
        in: [[int, -2**30], [long, -2**62]]
        let: {<<: *stream, n: 10, low: "{low}", span: 2**31 - 1}
        buffers:
          z: {type: "{T}", len: n}
        steps:
          - *integers
          - {check: z, equals: "low + (words[:n] * span >> 32)"}

  - name: real-range
    description: >-
      Lengths that are not a multiple of four leave the next element alone. A normal value's radius is under 18,
      and the limits of log, sqrt, cospi and two products come to 11 epsilons of that.
    mirrors: [test_array.py::test_random_float_in_range]
    matrix:
      generator: *generators
      T: [float, double]
      size:
        - {name: small, n: [1, 300, 301, 302, 303, 10007]}
        - {name: large, n: [1000000]}
    steps:
      - for: T
        in: [$T]
        steps:
          - each: n
            in: $size.n
            let: *stream
            buffers:
              z: {type: $T, len: n + 1}
            steps:
              - each: [low, high]
                in: [[0, 1], [4, 7]]
                steps:
                  - *uniform
                  - {check: z, count: n, equals: "low + (high - low) * unit[:n]", ulp: 1 if low else 0}
              - *normal
              - {check: z, count: head, equals: 10 + 3 * gauss, abs: *normal-bound}
              - {check: z, offset: n, equals: "z[n]"}
              - assert: "abs(mean(got.z[:n]) - 10) < 18 / sqrt(n) and abs(std(got.z[:n]) - 3) < 18 / sqrt(n)"
                message: the mean and the deviation are within six standard errors of 10 and 3

  - name: integer-range
    mirrors: [test_array.py::test_random_int_in_range]
    matrix:
      generator: *generators
      n: [1003, 10000007]
    let:
      <<: *stream
      n: $n
      low: 200
      span: 100
      expected: low + (words * span >> 32)[:n]
    steps:
      - for: T
        in: [int, long]
        buffers:
          z: {type: "{T}", len: n}
        steps:
          - *integers
          - {check: z, equals: expected}
