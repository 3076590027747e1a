version: 1
suite: stack/compiler
description: What the work-items of a group do together.

cases:
  - name: barrier
    matrix:
      fence:
        - {name: local, <<: &local {space: local, each: 0, ring: {local: int, len: size}, options: "", c: "1.0"},
           call: barrier(CLK_LOCAL_MEM_FENCE)}
        - {name: global, <<: &global {space: global, each: 1, ring: rings, options: "", c: "1.0"},
           call: barrier(CLK_GLOBAL_MEM_FENCE)}
        - {name: both-on-local, <<: *local, call: &both barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)}
        - {name: both-on-global, <<: *global, call: *both}
        - {name: work-group-barrier, <<: [&newer {options: -cl-std=CL3.0, c: "3.0"}, *local], call: work_group_barrier(CLK_LOCAL_MEM_FENCE)}
        - {name: scoped, <<: [*newer, *global], call: "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group)"}
    requires: {opencl-c: $fence.c}
    program:
      file: barriers.cl
      options: $fence.options
      defines: {SPACE: $fence.space, RING_FOR_EACH_GROUP: $fence.each, SYNC: $fence.call}
    let: {most: "minimum(1024, kernel.relay.max_local_size)"}
    steps:
      - each: [w, h, d]
        in: [[7, 1, 1], [4, 3, 2], [most, 1, 1]]
        if: w * h * d <= most
        let:
          size: w * h * d
          me: arange(size)
          # After each of three rounds, a value has come 1, 3 and 6 places.
          seen: x[:, (me + [[1], [3], [6]]) % size]
        buffers:
          x: {type: int, shape: [4, size], fill: "randint(0, 2 ** 24)"}
          rings: {type: int, shape: [4, size]}
          z: {type: int4, shape: [4, size]}
        steps:
          - {launch: relay, args: [z, x, $fence.ring, {type: int, value: 3}], global: [2 * w, 2 * h, d], local: [w, h, d]}
          - check: z
            equals: >-
              last = x[arange(4)[:, None], (me + 6 - arange(4)[:, None] % 2) % size];
              stack(flip(x, axis=1), last, sum(seen, axis=1), seen[:, me % 3, me], axis=-1)

  - name: local-variables
    description: Arrays and scalars that a kernel declares belong to one group, and overlap neither each other nor an argument.
    requires: {work-group-size: 16}
    program:
      source: |
        __attribute__((reqd_work_group_size(16, 1, 1)))
        kernel void tables(global int4 *z, global const int *x, local char *odd, local int4 *aligned, int len) {
            local char bytes[17];
            local int large[2048], first;
            int me = get_local_id(0), other = 15 - me, value = x[get_global_id(0)];
            if (me == 0) first = value;
            bytes[me] = value % 100;
            odd[me] = value % 7;
            aligned[me] = (int4)(0, 0, 0, value);
            for (int i = me; i < len; i += 16) large[i] = value + i;
            barrier(CLK_LOCAL_MEM_FENCE);
            int total = 0;
            for (int i = other; i < len; i += 16) total += large[i] - i;
            z[get_global_id(0)] = (int4)(first, bytes[other] + 100 * odd[other], aligned[other].w, total);
        }
    buffers:
      x: {type: int, shape: [40, 16], fill: "randint(0, 2 ** 20)"}
      z: {type: int4, shape: [40, 16]}
    steps:
      - {launch: tables, args: [z, x, {local: char, len: 17}, {local: int4, len: 16}, {type: int, value: 2048}], global: 640, local: 16}
      - {check: z, equals: "o = flip(x, axis=1); stack(x[:, :1], o % 100 + 100 * (o % 7), o, 128 * o, axis=-1)"}
      - {info: CL_KERNEL_COMPILE_WORK_GROUP_SIZE, of: tables, equals: [16, 1, 1]}

  - name: async-copy
    requires: {opencl-c: "1.1"}
    program: {file: copies.cl}
    steps:
      - for: T
        in: [uchar, short2, int, float3, float4, uint16]
        let: {wg: "minimum(16, kernel.copies_{T}.max_local_size)"}
        steps:
          - each: [count, stride]
            in: [[1, 1], [5, 2], [32, 3], [9, 16], [101, 7]]
            buffers:
              packed: {type: "{T}", shape: [3, count + 1], fill: "randint(0, 250)"}
              spread: {type: "{T}", shape: [3, count, stride], fill: "randint(0, 250)"}
            steps:
              - launch: copies_{T}
                args: [packed, spread, &room {local: "{T}", len: count}, *room, {type: int, value: count}, {type: int, value: stride}]
                global: 3 * wg
                local: wg
              - {check: packed, equals: "concat(flip(spread[:, :, 0], axis=1), packed[:, count:], axis=1)"}
              - {check: spread, equals: "concat(flip(packed[:, :count], axis=1)[:, :, None], spread[:, :, 1:], axis=2)"}

  - name: work-group-functions
    requires: {opencl-c: "3.0", features: [__opencl_c_work_group_collective_functions]}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void together(global int8 *z, global const int *in) {
            int x = in[get_global_id(0)];
            z[get_global_id(0)] = (int8)(work_group_reduce_add(x), work_group_reduce_min(x), work_group_reduce_max(x),
                                         work_group_scan_inclusive_add(x), work_group_scan_exclusive_add(x),
                                         work_group_scan_inclusive_max(x), work_group_broadcast(x, get_local_size(0) - 1),
                                         !!work_group_any(x > 950) + 2 * !!work_group_all(x < 950));
        }
    steps:
      - each: wg
        in: [1, 7, 64]
        if: wg <= kernel.together.max_local_size
        buffers:
          x: {type: int, shape: [20, wg], fill: "randint(-1000, 1000)"}
          z: {type: int8, shape: [20, wg]}
        steps:
          - {launch: together, args: [z, x], global: 20 * wg, local: wg}
          - check: z
            equals: >-
              most = max(x, axis=1, keepdims=true);
              stack(sum(x, axis=1, keepdims=true), min(x, axis=1, keepdims=true), most, cumsum(x, axis=1),
                    cumsum(x, axis=1, exclusive=true), cummax(x, axis=1), x[:, -1:], (most > 950) + 2 * (most < 950), axis=-1)

  - name: sub-group-functions
    description: The driver chooses which work-items form a sub-group, so the reference goes by the ids that they report.
    requires: {opencl-c: "3.0", features: [__opencl_c_subgroups]}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void together(global int4 *z, global int2 *places, global const int *in) {
            size_t i = get_global_id(0);
            int x = in[i];
            places[i] = (int2)(get_group_id(0) * get_num_sub_groups() + get_sub_group_id(), get_sub_group_local_id());
            z[i] = (int4)(sub_group_reduce_add(x), sub_group_scan_exclusive_add(x), sub_group_broadcast(x, 0), get_sub_group_size());
        }
    let:
      wg: minimum(64, kernel.together.max_local_size)
      lane: got.places.y
      mates: got.places.x == got.places.x[:, None]
    buffers:
      x: {type: int, len: 3 * wg, fill: "randint(-1000, 1000)"}
      places: {type: int2, len: 3 * wg}
      z: {type: int4, len: 3 * wg}
    steps:
      - {launch: together, args: [z, places, x], global: 3 * wg, local: wg}
      - check: z
        equals: >-
          stack(sum(mates * x, axis=1), sum((mates & (lane < lane[:, None])) * x, axis=1),
                sum((mates & (lane == 0)) * x, axis=1), sum(mates, axis=1), axis=-1)
