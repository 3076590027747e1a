# A first suite. `clvet schema suite` prints every key, for an editor to offer.
version: 1
suite: first
cases:
  - name: scale
    # The case runs once for each value, as first::scale[n=1] and first::scale[n=1000].
    matrix:
      n: [1, 1000]
    # A path is relative to this file.
    program:
      file: scale.cl
    buffers:
      # An expression with a comma needs quotes.
      x: {type: float, len: $n, fill: "uniform(1, 2)"}
      # A buffer with no `fill` starts as poison, so that a value which the kernel leaves out is seen.
      z: {type: float, len: $n}
    steps:
      - launch: scale
        args: [z, x, {type: float, value: 3}]
        global: $n
      # clvet computes the expected values itself. They may differ by one unit in the last place.
      - check: z
        equals: 3 * x
        ulp: 1
