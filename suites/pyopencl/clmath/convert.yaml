version: 1
suite: pyopencl/clmath
description: Conversions between every pair of types, with each rounding and with saturation, as scalars and vectors.

anchors:
  # The rows of INTEGERS and of the roundings in convert.cl. A ulong comes back wrapped into a long.
  - &integers [[0, char], [1, uchar], [2, short], [3, ushort], [4, int], [5, uint], [6, long], [7, ulong]]
  - &to-integer [[0, rtz], [1, rte], [2, rtz], [3, rtp], [4, rtn]]
  - &to-real [[0, rte], [1, rte], [2, rtz], [3, rtp], [4, rtn]]
  - &n {n: 1280}

cases:
  - name: convert-integers
    program:
      files: [common.cl, convert.cl]
      source: |
        FROM_INTEGER(char) FROM_INTEGER(uchar) FROM_INTEGER(short) FROM_INTEGER(ushort)
        FROM_INTEGER(int) FROM_INTEGER(uint) FROM_INTEGER(long) FROM_INTEGER(ulong)
    let: *n
    steps:
      - for: S
        in: [char, uchar, short, ushort, int, uint, long, ulong]
        buffers:
          x: {type: "{S}", len: n, fill: "concat(repeat(special(), 5), randbits() >> randint(0, 8 * sizeof()))[:n]"}
          wrapped: {type: long, shape: [8, n]}
          saturated: {type: long, shape: [8, n]}
        steps:
          - {launch: "from_{S}", args: [wrapped, saturated, x], global: n // 5}
          - for: [row, D]
            in: *integers
            steps:
              - {check: wrapped, offset: "{row} * n", count: n, equals: "long({D}(x))"}
              - {check: saturated, offset: "{row} * n", count: n, equals: "long(convert(x, {D}, saturate=true))"}

  - name: convert-to-real
    matrix: {T: [float, double]}
    requires: {when: sizeof($T) < 8 or device.fp64}
    program:
      files: [common.cl, convert.cl]
      source: TO_REAL(short, $T) TO_REAL(int, $T) TO_REAL(uint, $T) TO_REAL(long, $T) TO_REAL(ulong, $T)
    let: *n
    steps:
      - for: S
        in: [short, int, uint, long, ulong]
        buffers:
          x:
            type: "{S}"
            len: n
            # On a tie and just beside it is where a second rounding shows.
            fill: >-
              digits = 2 - ilogb(epsilon($T)); spare = maximum(8 * sizeof() - 1 - digits, 0);
              ties = ((randint(2 ** (digits - 1), 2 ** digits, 300) | 1) << randint(0, spare + 1, 300)) + randint(-1, 2, 300);
              concat(repeat(special(), 5), {S}(ties * choice([-1, 1], 300)), randbits() >> randint(0, 8 * sizeof()))[:n]
          z: {type: $T, shape: [5, n]}
        steps:
          - {launch: "{S}_to_$T", args: [z, x], global: n // 5}
          - &rounded
            for: [row, rounding]
            in: *to-real
            steps:
              - {check: z, offset: "{row} * n", count: n, equals: "convert(x, rounding={rounding})"}

  - name: convert-double-to-float
    program:
      files: [common.cl, convert.cl]
      source: TO_REAL(double, float)
    let: *n
    buffers:
      x:
        type: double
        len: n
        fill: >-
          edges = concat(special(double), special(float));
          ties = randint(2**24, 2**25, 300) * 0x1p-20 + choice([0, 0x1p-48, -0x1p-48], 300);
          v = concat(repeat(edges, 5), ties, loguniform(1e-50, 1e50) * choice([-1, 1]))[:n];
          v if device.float_denorm else flush(v, float)
      z: {type: float, shape: [5, n]}
    steps:
      - {launch: double_to_float, args: [z, x], global: n // 5}
      - *rounded

  - name: convert-from-real
    matrix:
      how:
        # Without saturation, only values that the type holds have a result.
        - name: in_range
          kernel: IN_RANGE
          saturates: false
          x: concat(arange(-512, 1020, 3) / 4, uniform(-127, 127, 200), loguniform(0.1, 1e20) * choice([-1, 1]))
        # NaN has a case of its own, stack/compiler::saturate-nan.
        - name: saturate
          kernel: SATURATING
          saturates: true
          x: >-
            concat(repeat(special()[:-1], 5), special(long), special(ulong), arange(-520, 1040, 3) / 4,
                   loguniform(0.1, 1e20) * choice([-1, 1]))
      T: [float, double]
    program:
      files: [common.cl, convert.cl]
      source: ${how.kernel}($T)
    let: *n
    buffers:
      x: {type: $T, len: n, fill: "v = $how.x[:n]; v if device.${T}_denorm else flush(v)"}
      z: {type: long, shape: [5, 8, n]}
    steps:
      - {launch: $how.name, args: [z, x], global: n // 5}
      - for: [block, rounding]
        in: *to-integer
        steps:
          - for: [row, D]
            in: *integers
            steps:
              - check: z
                offset: (8 * {block} + {row}) * n
                count: n
                equals: long(convert(x, {D}, {rounding}, saturate=true))
                where: $how.saturates or lowest({D}) <= x <= highest({D})

  - name: half-storage
    description: Every device loads and stores half, even one that cannot compute with it.
    program:
      source: |
        kernel void load(global float *z, global const half *x) {
            size_t i = 5 * get_global_id(0);
            z[i] = vload_half(i, x);
            vstore4(vload_half4(0, x + i + 1), 0, z + i + 1);
        }

        #define STORE(how)                                              \
            vstore_half##how(x[i], i, z);                               \
            vstore_half4##how(vload4(0, x + i + 1), 0, z + i + 1);      \
            z += 5 * get_global_size(0);

        kernel void store(global half *z, global const float *x) {
            size_t i = 5 * get_global_id(0);
            STORE() STORE(_rte) STORE(_rtz) STORE(_rtp) STORE(_rtn)
        }
    let: *n
    buffers:
      halves: {type: ushort, len: 65540, fill: arange() % 65536}
      loaded: {type: float, len: 65540}
      x:
        type: float
        len: n
        fill: >-
          edges = concat(special(half), 65519, 65520, 0x1p-25);
          ties = randint(2**11, 2**12, 300) * 0x1p-9 + choice([0, 0x1p-21, -0x1p-21], 300);
          concat(repeat(edges[not isnan(edges)], 5), ties, loguniform(1e-9, 1e6) * choice([-1, 1]))[:n]
      stored: {type: ushort, shape: [5, n]}
    steps:
      - {launch: load, args: [loaded, halves], global: 65540 // 5}
      - {check: loaded, equals: "bitcast(halves, ushort, half)"}
      - {launch: store, args: [stored, x], global: n // 5}
      - for: [row, rounding]
        in: *to-real
        steps:
          - {check: stored, offset: "{row} * n", count: n, equals: "bitcast(convert(x, half, {rounding}), half, ushort)"}
