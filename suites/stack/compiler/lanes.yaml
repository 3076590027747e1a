version: 1
suite: stack/compiler
description: Lanes of each size on their way through shuffles, swizzles, loads, stores and arguments.

cases:
  - name: lanes
    matrix:
      lane:
        - {name: char, unsigned: uchar, values: randbits()}
        - {name: ushort, unsigned: ushort, values: randbits()}
        - {name: int, unsigned: uint, values: randbits()}
        - {name: ulong, unsigned: ulong, values: randbits()}
        - {name: float, unsigned: uint, values: "normal(0, 1000)"}
        - {name: double, unsigned: ulong, values: "normal(0, 1000)"}
    program:
      files: [../../pyopencl/clmath/common.cl, lanes.cl]
      defines: {T: $lane.name, U: $lane.unsigned}
    buffers:
      x: {type: $lane.name, len: 512, fill: $lane.values}
      y: {type: $lane.name, len: 512, fill: $lane.values}
      # Only the low bits of a mask count.
      masks: {type: $lane.unsigned, len: 512, fill: randbits()}
    steps:
      - each: [from, to]
        in: [[2, 8], [4, 4], [8, 2], [16, 16]]
        let:
          mask: masks[:32 * to]
          at: arange(32 * to) // to * from + mask % from
        buffers:
          of_one: &shuffled {type: $lane.name, len: 32 * to}
          of_two: *shuffled
        steps:
          - {launch: shuffles, args: [{type: int, value: from}, of_one, of_two, x, y, masks], global: 32}
          - {check: of_one, equals: "x[at]"}
          - {check: of_two, equals: "where(mask // from % 2, y[at], x[at])"}
      - when: true
        label: swizzles
        buffers:
          z: {type: $lane.name, shape: [32, 4, 16]}
        steps:
          - {launch: swizzles, args: [z, x], global: 32}
          - check: z
            equals: >-
              reshape(x, 32, 16)[:, [[1, 3, 5, 7, 9, 11, 13, 15, 0, 2, 4, 6, 8, 10, 12, 14],
                                     [8, 9, 10, 11, 7, 6, 5, 4, 15, 14, 3, 3, 1, 5, 10, 1],
                                     [8, 2, 9, 3, 10, 5, 11, 7, 12, 9, 13, 0, 14, 13, 15, 10], full(16, 7)]]
      - each: [n, shift]
        in: stack(repeat([2, 3, 4, 8, 16], 4), tile(arange(4), 5), axis=-1)
        buffers:
          z: {type: $lane.name, len: 70}
        steps:
          - {launch: spaces, args: [{type: int, values: [n, shift]}, z, y, x], global: 1}
          - {check: z, equals: "at = shift + n + arange(n); paste(paste(z, y[at], shift), x[at], shift + 3 * n)"}
      - when: true
        label: arguments
        buffers:
          z: {type: $lane.name, len: 35}
        steps:
          - launch: arguments
            args: [z, {type: char, value: -3}, {type: $lane.name, value: "x[0]"}, {type: "${lane.name}2", value: "x[1:3]"},
                   {type: "${lane.name}3", value: "x[3:6]"}, {type: char, value: 12}, {type: "${lane.name}4", value: "x[6:10]"},
                   {type: "${lane.name}8", value: "x[10:18]"}, {type: "${lane.name}16", value: "x[18:34]"}]
            global: 1
          - {check: z, equals: "concat(x[:34], 9)"}

  - name: reinterpret
    requires: {when: device.little_endian}
    program:
      source: |
        kernel void reinterpret(global uint4 *z, global const uchar16 *bytes) {
            uchar16 v = bytes[get_global_id(0)];
            union { uchar16 narrow; uint4 wide; } both = {v};
            z += 4 * get_global_id(0);
            z[0] = as_uint4(v);
            z[1] = as_uint4(as_short8(v).s10325476);
            z[2] = both.wide;
            z[3] = as_uint4(as_float4(as_int4(v) & 0x3fffffff | 0x20000000) * -1.0f);
        }
    let: {words: "reshape(sum(reshape(bytes, -1, 4) << 8 * arange(4), axis=1), -1, 4)"}
    buffers:
      bytes: {type: uchar16, len: 16, fill: randbits()}
      z: {type: uint4, shape: [16, 4]}
    steps:
      - {launch: reinterpret, args: [z, bytes], global: 16}
      - {check: z, equals: "stack(words, rotate(words, 16, uint), words, words & 0x3fffffff | 0xa0000000, axis=1)"}

  - name: geometry
    description: The limits are the specification's. A length must not overflow or underflow on the way.
    matrix: {T: [float, double]}
    program:
      files: [../../pyopencl/clmath/common.cl, geometry.cl]
      defines: {T: $T}
    let: {twice: 2 if sizeof($T) == 8 else 1}
    steps:
      - each: [n, power]
        in: [[1, 0], [2, 0], [3, 0], [4, 0], [2, 0.7], [3, -0.7], [4, 0.7], [4, -0.7]]
        let:
          unit: 2.0 ** round(power * (ilogb(highest($T)) + 1))
          a: x / unit
          b: y / unit
          length: sqrt(sum(a * a, axis=1))
          scale: max(abs(concat(a, b, axis=1)), axis=1) ** 2 * epsilon($T)
        buffers:
          x: &vectors {type: $T, shape: [100, n], fill: "choice([-1, 1]) * uniform(0.5, 10) * unit"}
          y: *vectors
          dots: &scalars {type: $T, len: 100}
          lengths: *scalars
          distances: *scalars
          normals: {type: $T, shape: [100, n]}
          crosses: {type: "${T}4", len: 100}
        steps:
          - {launch: measure, args: [{type: int, value: n}, dots, lengths, distances, normals, crosses, x, y], global: 100}
          - {check: lengths, equals: length * unit, ulp: twice * (2.75 + n / 2)}
          - {check: distances, equals: "sqrt(sum((a - b) ** 2, axis=1)) * unit", ulp: 2.5 + 2 * n + 3 * (twice - 1)}
          - {check: normals, equals: "a / length[:, None]", ulp: twice * (2 + n)}
          - when: power == 0
            steps:
              - {check: dots, equals: "sum(a * b, axis=1)", abs: (2 * n - 1) * scale}
          - when: power == 0 and n == 4
            steps:
              - {check: crosses, equals: "concat(a.yzx * b.zxy - a.zxy * b.yzx, zeros((100, 1)), axis=1)", abs: "3 * scale[:, None]"}

  - name: fast-geometry
    program:
      source: |
        kernel void measure(global float4 *z, global const float4 *x) {
            size_t i = get_global_id(0);
            z[4 * i] = (float4)(fast_length(x[i].x), fast_length(x[i].xy), fast_length(x[i].xyz), fast_length(x[i]));
            z[4 * i + 1] = (float4)(fast_distance(x[i].x, -9.0f), fast_distance(x[i].xy, (float2)(-9)),
                                    fast_distance(x[i].xyz, (float3)(-9)), fast_distance(x[i], (float4)(-9)));
            z[4 * i + 2] = fast_normalize(x[i]);
            z[4 * i + 3] = normalize(x[i] - x[i]) + fast_normalize(x[i] - x[i]);
        }
    let: {lengths: "sqrt(cumsum(x * x, axis=1))"}
    buffers:
      x: {type: float4, len: 100, fill: "uniform(-8, 8)"}
      z: {type: float4, shape: [100, 4]}
    steps:
      - {launch: measure, args: [z, x], global: 100}
      - check: z
        equals: stack(lengths, sqrt(cumsum((x + 9) ** 2, axis=1)), x / lengths[:, 3:], x - x, axis=1)
        ulp: spec(half_sqrt) + 8
