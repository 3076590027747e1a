version: 1
suite: stack/compiler
description: The overloads for global, local, private and constant memory.

cases:
  - name: second-results
    description: They agree with those for private memory, which pyopencl/clmath holds to the host's values.
    matrix:
      T: [float, double]
      width: [{name: scalar, suffix: "", lanes: 1}, {name: vector, suffix: 2, lanes: 2}]
    program:
      files: [../../pyopencl/clmath/common.cl, spaces.cl]
      defines: {V: "$T$width.suffix", INT: "int$width.suffix"}
    let: {own: "got.z[:, :1]"}
    buffers:
      x: {type: $T, len: 200 * $width.lanes, fill: "concat(special(), uniform(-9, 9))[:200 * $width.lanes]"}
      parts: {type: $T, len: 200 * $width.lanes}
      counts: {type: int, len: 200 * $width.lanes}
      z: {type: $T, shape: [200, 3, 12, $width.lanes]}
    steps:
      - {launch: second_results, args: [z, x, parts, counts], global: 200, local: 1}
      - check: z
        equals: repeat(own, 3, axis=1)
        # lgamma and sincos may err in either direction.
        ulp: broadcast_to(concat(zeros(8), 32, 0, 8, 8)[:, None])
      - assert: got.z[-1, :, 1] == trunc(x[-$width.lanes:])

  - name: halves
    matrix: {T: [float, double]}
    program:
      files: [../../pyopencl/clmath/common.cl, halves.cl]
      defines: {T: $T}
    buffers:
      # On a tie and just beside it is where a second rounding shows.
      x:
        type: $T
        shape: [100, 8]
        fill: randint(2**11, 2**12) * 0x1p-11 * (1 + randint(-1, 2) * epsilon()) * choice([-1, 1, 64])
      far: {type: ushort4, len: 300}
      fixed: {type: ushort, shape: [100, 12], fill: "randint(0x400, 0x7c00)", flags: read-only}
      z: {type: float, shape: [100, 4, 8]}
    steps:
      - {launch: through, args: [z, x, far, fixed], global: 100, local: 1}
      - check: z
        equals: stack(half(x), half(x), half(x), bitcast(fixed[:, [1, 4, 5, 6, 8, 9, 10, 11]], ushort, half), axis=1)
