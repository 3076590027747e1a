version: 1
suite: stack/compiler
description: Conversions in the vector widths and between the types that pyopencl/clmath leaves out.

anchors:
  - &files [../../pyopencl/clmath/common.cl, ../../pyopencl/clmath/convert.cl]
  # The rows of INTEGERS and of the roundings in convert.cl. A ulong comes back wrapped into a long.
  - &integers [[0, char], [1, uchar], [2, short], [3, ushort], [4, int], [5, uint], [6, long], [7, ulong]]
  - &to-real [[0, rte], [1, rte], [2, rtz], [3, rtp], [4, rtn]]
  - &any-integer "concat(repeat(special(), 17), randbits() >> randint(0, 8 * sizeof()))[:n]"

defaults:
  matrix: {lanes: [2, 3, 8, 16]}
  # A work-item takes 1 + lanes values.
  let: {n: 1224, items: n // (1 + $lanes)}

cases:
  - name: convert-integers
    program: {files: *files, defines: {LANES: $lanes}, source: FROM_INTEGER(short) FROM_INTEGER(uint) FROM_INTEGER(long)}
    steps:
      - for: S
        in: [short, uint, long]
        buffers:
          x: {type: "{S}", len: n, fill: *any-integer}
          wrapped: {type: long, shape: [8, n]}
          saturated: {type: long, shape: [8, n]}
        steps:
          - {launch: "from_{S}", args: [wrapped, saturated, x], global: items}
          - for: [row, D]
            in: *integers
            steps:
              - {check: wrapped, offset: "{row} * n", count: n, equals: "long({D}(x))"}
              - {check: saturated, offset: "{row} * n", count: n, equals: "long(convert(x, {D}, saturate=true))"}

  - name: convert-to-float
    program: {files: *files, defines: {LANES: $lanes}, source: "TO_REAL(char, float) TO_REAL(ushort, float) TO_REAL(int, float)"}
    steps:
      - for: S
        in: [char, ushort, int]
        buffers:
          x: {type: "{S}", len: n, fill: *any-integer}
          z: {type: float, shape: [5, n]}
        steps:
          - {launch: "{S}_to_float", args: [z, x], global: items}
          - for: [row, rounding]
            in: *to-real
            steps:
              - {check: z, offset: "{row} * n", count: n, equals: "convert(x, rounding={rounding})"}

  - name: convert-from-float
    program:
      files: *files
      defines: {LANES: $lanes}
      source: |
        kernel void from_float(global long *z, global const float *x) {
            LOAD(float, x) INTEGERS(z, _sat) ROW(z, long, int, _sat_rte) ROW(z, long, int, _sat_rtp) ROW(z, long, int, _sat_rtn)
            ROW(z, long, uchar, _sat_rte) ROW(z, long, int, ) ROW(z, long, int, _rte) ROW(z, long, int, _rtp) ROW(z, long, int, _rtn)
        }
    buffers:
      x: {type: float, len: n, fill: "concat(arange(-1300, 1300, 5) / 4, loguniform(0.1, 1e20) * choice([-1, 1]))[:n]"}
      z: {type: long, shape: [16, n]}
    steps:
      - {launch: from_float, args: [z, x], global: items}
      - for: [row, D]
        in: *integers
        steps:
          - {check: z, offset: "{row} * n", count: n, equals: "long(convert(x, {D}, saturate=true))"}
      - for: [row, D, rounding]
        in: [[8, int, rte], [9, int, rtp], [10, int, rtn], [11, uchar, rte], [12, int, rtz], [13, int, rte], [14, int, rtp], [15, int, rtn]]
        steps:
          - check: z
            offset: "{row} * n"
            count: n
            equals: convert(x, {D}, {rounding}, saturate=true)
            where: "{row} < 12 or abs(x) < 2 ** 31"

  - name: half-vectors
    description: vloada_half3 and vstorea_half3 step by four.
    program:
      files: [../../pyopencl/clmath/common.cl]
      defines: {LANES: $lanes}
      source: |
        #define STORE(name, how) JOIN(JOIN(name, LANES), how)(value, i, z); z += 16 * get_global_size(0);
        kernel void narrow(global half *z, global const float *x) {
            size_t i = get_global_id(0);
            JOIN(float, LANES) value = JOIN(vload, LANES)(i, x);
            STORE(vstorea_half, ) STORE(vstore_half, ) STORE(vstore_half, _rtz) STORE(vstore_half, _rtp) STORE(vstore_half, _rtn)
        }
        kernel void widen(global float *packed, global float *aligned, global const half *x) {
            size_t i = get_global_id(0);
            JOIN(vstore, LANES)(JOIN(vload_half, LANES)(i, x), i, packed);
            JOIN(vstore, LANES)(JOIN(vloada_half, LANES)(i, x), i, aligned);
        }
    let:
      n: 64 * $lanes
      padded: arange(n) // 3 * 4 + arange(n) % 3 if $lanes == 3 else arange(n)
    buffers:
      halves: {type: ushort, len: 1024, fill: randbits()}
      packed: {type: float, len: n}
      aligned: {type: float, len: n}
      x: {type: float, len: n, fill: "choice([-1, 1]) * where(randint(0, 4), loguniform(1e-9, 1e6), randint(2**11, 2**12) * 0x1p-9)"}
      z: {type: ushort, len: 5 * 1024}
    steps:
      - {launch: widen, args: [packed, aligned, halves], global: 64}
      - {check: packed, equals: "bitcast(halves[:n], ushort, half)"}
      - {check: aligned, equals: "bitcast(halves[padded], ushort, half)"}
      - {launch: narrow, args: [z, x], global: 64}
      - assert: got.z[padded] == bitcast(convert(x, half, rte), half, ushort)
      - for: [row, rounding]
        in: [[1, rte], [2, rtz], [3, rtp], [4, rtn]]
        steps:
          - check: z
            offset: 1024 * {row}
            count: 1024
            equals: paste(z[1024 * {row}:][:1024], bitcast(convert(x, half, {rounding}), half, ushort), 0)

  - name: saturate-nan
    description: The specification says that NaN "should" become 0, and its conformance tests insist on it.
    matrix: {T: [float, double]}
    requires: {when: device.float_inf_nan and (sizeof($T) < 8 or device.fp64)}
    let: {}
    program:
      files: *files
      defines: {T: $T}
      source: |
        kernel void saturate(global long *z, global const T *x) { LOAD(T, x) INTEGERS(z, _sat) INTEGERS(z, _sat_rte) }
    buffers:
      x: {type: $T, len: 10, fill: [nan, 1, nan, 2, nan, 3, nan, 4, nan, 5]}
      z: {type: long, shape: [16, 10]}
    steps:
      - {launch: saturate, args: [z, x], global: 2}
      - {check: z, equals: "tile(where(isnan(x), 0, x), 16)"}

  - name: casts
    description: C's own conversions, which a compiler makes without its library.
    matrix: {T: [float, double]}
    let: {n: 500}
    program:
      files: [../../pyopencl/clmath/common.cl]
      defines: {T: $T}
      source: |
        kernel void casts(global T *reals, global long *wholes, global const ulong *bits, global const T *x, global const float *narrow) {
            size_t i = get_global_id(0);
            reals += 10 * i, wholes += 6 * i;
            ulong b = bits[i];
            reals[0] = (char)b, reals[1] = (uchar)b, reals[2] = (short)b, reals[3] = (ushort)b;
            reals[4] = (int)b, reals[5] = (uint)b, reals[6] = (long)b, reals[7] = b;
            reals[8] = narrow[i], reals[9] = (float)x[i];
            wholes[0] = (char)(127 * x[i]), wholes[1] = (int)(0x1p31f * x[i]), wholes[2] = (uint)(0x1p32f * fabs(x[i]));
            wholes[3] = 0x1p63f * x[i], wholes[4] = (ulong)(0x1p64f * fabs(x[i])), wholes[5] = (bool)x[i];
        }
    buffers:
      bits: {type: ulong, len: n, fill: "concat(special(), 2**63 + 2**39 + 1, 2**53 + 2**29 + 1, randbits() >> randint(0, 40))[:n]"}
      x: {type: $T, len: n, fill: "concat(0, uniform(-0.999, 0.999) / 2 ** randint(0, 4) ** 3)[:n]"}
      narrow: {type: float, len: n, fill: "v = randbits(); v if device.float_denorm else flush(v)"}
      reals: {type: $T, shape: [n, 10]}
      wholes: {type: long, shape: [n, 6]}
    steps:
      - {launch: casts, args: [reals, wholes, bits, x, narrow], global: n}
      - check: reals
        equals: >-
          stack($T(char(bits)), $T(uchar(bits)), $T(short(bits)), $T(ushort(bits)), $T(int(bits)), $T(uint(bits)),
                $T(long(bits)), $T(bits), narrow, float(x), axis=-1)
      - check: wholes
        equals: >-
          stack(char($T(127 * x)), int(0x1p31 * x), uint(0x1p32 * abs(x)), long(0x1p63 * x), long(ulong(0x1p64 * abs(x))),
                x != 0, axis=-1)
