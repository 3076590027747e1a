version: 1
suite: stack/runtime
description: Launches of every shape and size, and their arguments.

cases:
  - name: work-items
    description: What every work-item is told of each of three dimensions, whether the launch has it or not.
    program:
      source: |
        #define PLACE(d) (get_global_id(d) - get_global_offset(d))
        #define TELL(d) (int8)((int)get_global_id(d), (int)get_global_offset(d), (int)get_global_size(d), (int)get_work_dim(), \
                               (int)get_local_size(d), (int)get_num_groups(d), (int)get_group_id(d), (int)get_local_id(d))
        kernel void tell(global int8 *told) {
            told += 3 * ((PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0));
            told[0] = TELL(0), told[1] = TELL(1), told[2] = TELL(2);
        }
    requires: {opencl-c: "1.1"}
    matrix:
      range:
        - {name: 1d, dims: 1, global: [1031], offset: [70001], local: [1], g: [1031, 1, 1], o: [70001, 0, 0], l: [1, 1, 1]}
        - {name: 2d, dims: 2, global: [34, 21], offset: [3, 260], local: [2, 7], g: [34, 21, 1], o: [3, 260, 0], l: [2, 7, 1]}
        - {name: 3d, dims: 3, global: [6, 10, 21], offset: [0, 9, 5], local: [2, 2, 3], g: [6, 10, 21], o: [0, 9, 5], l: [2, 2, 3]}
        - {name: flat, dims: 3, global: [6, 1, 1], offset: [0, 0, 4], local: [3, 1, 1], g: [6, 1, 1], o: [0, 0, 4], l: [3, 1, 1]}
        - {name: deep, dims: 3, global: [1, 1, 6], offset: [2, 0, 0], local: [1, 1, 2], g: [1, 1, 6], o: [2, 0, 0], l: [1, 1, 2]}
    let:
      g: $range.g
      o: $range.o
      l: $range.l
      n: prod(g)
      id: arange(n)[:, None] // cumprod(g, exclusive=true) % g
    buffers:
      told: {type: int8, shape: [n, 3]}
    steps:
      - {launch: tell, args: [told], global: $range.global, offset: $range.offset, local: $range.local}
      - {check: told, equals: "stack(id + o, o, g, $range.dims, l, g // l, id // l, id % l, axis=-1)"}
      - reset: told
      # Here the driver chooses the groups, and must then keep to them.
      - {launch: tell, args: [told], global: $range.global, offset: $range.offset}
      - check: told
        equals: c = maximum(got.told[0, :, 4], 1); stack(id + o, o, g, $range.dims, c, g // c, id // c, id % c, axis=-1)
      - assert: g % got.told[0, :, 4] == 0
      # Nothing is left over from the launch before.
      - {launch: tell, args: [told], global: $range.global, local: $range.local}
      - {check: told, equals: "stack(id, 0, g, $range.dims, l, g // l, id // l, id % l, axis=-1)"}

  - name: linear-ids
    requires: {opencl-c: "3.0"}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void tell(global int4 *z) {
            size_t at = ((get_global_id(2) - 7) * 6 + get_global_id(1) - 6) * 4 + get_global_id(0) - 5;
            z[at] = (int4)((int)get_global_linear_id(), (int)get_local_linear_id(), (int)get_enqueued_local_size(1),
                           (int)get_enqueued_local_size(2));
        }
    buffers:
      z: {type: int4, len: 96}
    steps:
      - {launch: tell, args: [z], global: [4, 6, 4], offset: [5, 6, 7], local: [2, 3, 2]}
      - {check: z, equals: "i = arange(96); stack(i, i % 2 + 2 * (i // 4 % 3) + 6 * (i // 24 % 2), 3, 2, axis=-1)"}

  - name: dimension-in-loop
    requires: {opencl-c: "1.1"}
    program:
      source: |
        kernel void tell(global int *z) {
            for (uint d = 0; d < 3; d++) z[d] = 100 * get_global_id(d) + 10 * get_global_offset(d) + get_num_groups(d);
        }
    buffers:
      z: {type: int, len: 3, fill: -1}
    steps:
      - {launch: tell, args: [z], global: [1, 1, 1], offset: [5, 6, 7]}
      - {check: z, equals: [551, 661, 771]}

  - name: fourth-dimension
    description: Past the last dimension, sizes are 1 and ids are 0.
    requires: {opencl-c: "1.1"}
    program:
      source: |
        kernel void tell(global int *z, uint d) {
            z[0] = get_global_id(d), z[1] = get_global_offset(d), z[2] = get_group_id(d), z[3] = get_local_id(d);
            z[4] = get_global_size(d), z[5] = get_local_size(d), z[6] = get_num_groups(d);
        }
    buffers:
      z: {type: int, len: 7}
    steps:
      - {launch: tell, args: [z, {type: uint, value: 3}], global: 1, offset: 5}
      - {check: z, equals: [0, 0, 0, 0, 1, 1, 1]}

  - name: many-groups
    description: Past the 16 bits that hardware has for some counts. Each work-item runs once.
    matrix:
      size: [large]
      range:
        - {name: x, global: [70001, 1, 1], local: [1, 1, 1]}
        - {name: y, global: [2, 70001, 1], local: [2, 1, 1]}
        - {name: z, global: [1, 2, 70001], local: [1, 1, 1]}
        - {name: items, global: [16777344, 1, 1], local: [16, 1, 1]}
    program:
      source: |
        kernel void visit(global uchar *visits) {
            visits[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)] += 1;
        }
    let: {g: $range.global, n: prod(g)}
    buffers:
      visits: {type: uchar, len: n + 64, fill: 0}
    steps:
      - {launch: visit, args: [visits], global: $range.global, local: $range.local}
      - {launch: visit, args: [visits], global: $range.global}
      - {check: visits, count: n, equals: 2}
      - {check: visits, offset: n, equals: 0}

  - name: far-offset
    requires: {opencl: "1.1", when: device.address_bits == 64}
    program:
      source: |
        kernel void tell(global ulong2 *z) { z[get_local_id(0)] = (ulong2)(get_global_id(0), get_global_offset(0)); }
    buffers:
      z: {type: ulong2, len: 4}
    steps:
      - each: start
        in: [2 ** 31 - 2, 2 ** 32 + 5]
        steps:
          - {launch: tell, args: [z], global: 4, local: 4, offset: start}
          - {check: z, equals: "stack(start + arange(4), start, axis=-1)"}

  - name: many-arguments
    description: 32 values, a struct and constant memory, set anew for each of several launches that wait in the queue.
    structs:
      bundle: {tag: char, values: "int[40]", last: int}
    program:
      source: |
        #define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
        #define ALL(F) EIGHT(F, a) EIGHT(F, b) EIGHT(F, c) EIGHT(F, d)
        #define TAKE(name) int name,
        #define SHOW(name) *z++ = name;
        typedef struct { char tag; int values[40]; int last; } bundle;
        kernel void show(global int *z, int row, ALL(TAKE) bundle all, constant int *table) {
            z += 75 * row;
            ALL(SHOW)
            *z++ = all.tag;
            for (int k = 0; k < 40; k++) *z++ = all.values[k];
            *z++ = all.last;
            *z++ = table[4095 - row];
        }
    requires: {when: device.max_parameter_size >= 512 and device.max_constant_buffer_size >= 16384}
    buffers:
      x: {type: int, shape: [3, 72], fill: randbits(), memory: host}
      table: {type: int, len: 4096, fill: randbits(), flags: read-only}
      z: {type: int, shape: [3, 75]}
    steps:
      - user-event: go
      - {barrier: main, after: go}
      - each: row
        in: arange(3)
        steps:
          - launch: show
            args: [z, {type: int, value: row}, {type: int, values: "x[row, :32]"},
                   {type: bundle, fields: {tag: -row, values: "x[row, 32:]", last: 1000 * row}}, table]
            global: 1
      - signal: go
      - {check: z, equals: "row = arange(3)[:, None]; concat(x[:, :32], -row, x[:, 32:], 1000 * row, table[4095 - row], axis=1)"}

  - name: cloned-kernel
    description: A clone starts with the original's arguments, and does not follow them afterwards.
    program:
      source: "kernel void put(global int *z, int value, local int *near) { *near = value; *z = *near; }"
    buffers:
      z: {type: int, len: 1}
      other: {type: int, len: 1}
    steps:
      - launch: put
        args: [z, {type: int, value: 5}, &near {local: int, len: 1}]
        original-args: [other, {type: int, value: 7}, *near]
        global: 1
      - {check: z, equals: 5}
      - {check: other, equals: other}

  - name: struct-arguments
    description: Sizes that are no multiple of a word, side by side.
    structs:
      three: {v: "char[3]"}
      twelve: {v: "float[3]"}
      fourteen: {v: "short[7]"}
    program:
      source: |
        typedef struct { char v[3]; } three;
        typedef struct { float v[3]; } twelve;
        typedef struct { short v[7]; } fourteen;
        kernel void show(global int8 *z, three a, twelve b, fourteen c, char next) {
            *z = (int8)(a.v[0], a.v[2], (int)b.v[0], (int)b.v[2], c.v[0], c.v[4], c.v[6], next);
        }
    buffers:
      z: {type: int8, len: 1}
    steps:
      - launch: show
        args: [z, {type: three, fields: {v: [1, 2, 3]}}, {type: twelve, fields: {v: [4, 5, 6]}},
               {type: fourteen, fields: {v: -1000 - arange(7)}}, {type: char, value: 9}]
        global: 1
      - {check: z, equals: [1, 3, 4, 6, -1000, -1004, -1006, 9]}

  - name: padded-argument
    description: A struct's size includes the padding at its end.
    structs:
      pair: {wide: int, narrow: short}
    program:
      source: |
        typedef struct { int wide; short narrow; } pair;
        kernel void show(global int *z, pair p, short next) { z[0] = p.wide, z[1] = p.narrow, z[2] = next; }
    buffers:
      z: {type: int, len: 3}
    steps:
      - {launch: show, args: [z, {type: pair, fields: {wide: 70000, narrow: -2}}, {type: short, value: 3}], global: 1}
      - {check: z, equals: [70000, -2, 3]}

  - name: long-queue
    description: No command is dropped or reordered when many wait at once, and none has an event to keep it alive.
    program:
      source: |
        kernel void append(global int *log, int value) { log[++log[0]] = value; }
    buffers:
      log: {type: int, len: 1101, fill: 0}
    steps:
      - user-event: go
      - {barrier: main, after: go}
      - each: i
        in: arange(1100)
        steps:
          - {launch: append, args: [log, {type: int, value: i}], global: 1, no-event: true}
      - signal: go
      - {check: log, equals: "concat(1100, arange(1100))"}
