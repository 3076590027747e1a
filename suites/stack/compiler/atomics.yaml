version: 1
suite: stack/compiler
description: Every atomic operation, in global and in local memory.

anchors:
  - &families
    - {name: int, <<: &core {style: atomic, options: "", bits: 32, needs: {opencl-c: "1.1"}}, T: int, U: uint}
    - {name: uint, <<: *core, T: uint, U: uint}
    - name: atom-int
      <<: &atom
        style: atom
        options: ""
        bits: 32
        needs:
          extensions: [cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics,
                       cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics]
      T: int
      U: uint
    - {name: atom-uint, <<: *atom, T: uint, U: uint}
    - name: atom-long
      <<: &wide {<<: *atom, bits: 64, needs: {extensions: [cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics]}}
      T: long
      U: ulong
    - {name: atom-ulong, <<: *wide, T: ulong, U: ulong}
    - name: explicit-int
      <<: &explicit
        style: explicit
        options: -cl-std=CL3.0
        bits: 32
        needs: {opencl-c: "3.0", features: [__opencl_c_atomic_scope_device]}
      T: int
      U: uint
    - {name: explicit-uint, <<: *explicit, T: uint, U: uint}
  - &program
    files: [../../pyopencl/clmath/common.cl, atomics.cl]
    options: $family.options
    defines: {STYLE: $family.style, T: $family.T, U: $family.U, BITS: $family.bits, SCOPE: memory_scope_device}

cases:
  - name: atomic-results
    description: What each operation stores and what it returns, for every pair of special values.
    matrix: {family: *families}
    requires: $family.needs
    program: *program
    let:
      s: special($family.T)
      n: 8 * (len(s) ** 2 // 8 + 32)
      wg: 8 if kernel.once.max_local_size >= 8 else 1
    buffers:
      x: {type: $family.T, len: n, fill: "concat(repeat(s, len(s)), randbits())[:n]", memory: host}
      v: {type: $family.T, len: n, fill: "concat(tile(s, len(s)), randbits())[:n]"}
      # Half are right, and the others are wrong in one bit.
      guess: {type: $family.T, len: n, fill: "$family.T(x ^ (randint(0, 2) << randint(0, $family.bits)))"}
      cells: {type: $family.T, shape: [n, 11], fill: "repeat(x, 11)"}
      olds: {type: $family.T, shape: [n, 11]}
    steps:
      - each: in_local
        in: [0, 1]
        steps:
          - reset: [cells, olds]
          - launch: once
            args: [{type: int, value: in_local}, cells, olds, v, guess, {local: $family.T, len: 11 * wg}]
            global: n
            local: wg
          - {check: olds, equals: cells}
          - check: cells
            equals: >-
              $family.T(stack(x + v, x - v, x + 1, x - 1, v, where(x == guess, v, x), minimum(x, v), maximum(x, v),
                              x & v, x | v, x ^ v, axis=-1))

  - name: atomic-contention
    description: No operation is lost or seen twice. On a CPU that shows only while two cores run the kernel.
    matrix:
      family: *families
      size:
        - {name: small, groups: 3, rounds: 4, launches: 1}
        - {name: large, groups: 64, rounds: 64, launches: 4}
    requires: $family.needs
    program: *program
    let: {start: 2 ** 28}
    steps:
      - for: [space, rows]
        in: [[global, 1], [local, $size.groups]]
        let:
          wg: minimum(64, kernel.contend_{space}.max_local_size)
          n: $size.groups * wg
        buffers:
          cells: {type: $family.T, shape: ["{rows}", 10], fill: start}
          books: {type: $family.U, shape: ["{rows}", "n // {rows}", 10]}
        steps:
          - each: launch
            in: arange($size.launches)
            steps:
              - reset: cells
              - launch: contend_{space}
                args: [cells, books, {type: $family.T, value: start}, {type: int, value: $size.rounds}]
                global: n
                local: wg
              - check: cells
                equals: $family.T(start + sum(got.books, axis=1))
              - assert: got.cells[:, :4] == start + [3, -3, 1, -1] * (n // {rows} * $size.rounds)
                message: every addition and subtraction counts

  - name: atomic-objects
    description: The other ways in which OpenCL C 3.0 uses an atomic object, and what a comparison reports.
    requires: {opencl-c: "3.0", features: [__opencl_c_atomic_scope_device, __opencl_c_atomic_order_seq_cst]}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void use(global int *z, global atomic_int *cell, global atomic_flag *flag) {
            atomic_init(cell, 3);
            z[0] = atomic_load(cell);
            atomic_store(cell, 5);
            z[1] = atomic_exchange(cell, 6);
            z[2] = atomic_fetch_add(cell, 4), z[3] = atomic_fetch_sub(cell, 1), z[4] = atomic_fetch_or(cell, 3);
            z[5] = atomic_fetch_and(cell, 14), z[6] = atomic_fetch_xor(cell, 6);
            z[7] = atomic_fetch_min(cell, -2), z[8] = atomic_fetch_max(cell, 20);
            int guess = 0;
            z[9] = atomic_compare_exchange_strong(cell, &guess, 1), z[10] = guess;
            z[11] = atomic_compare_exchange_strong(cell, &guess, 21), z[12] = guess;
            z[13] = atomic_compare_exchange_strong_explicit(cell, &guess, 1, memory_order_relaxed, memory_order_relaxed);
            guess = 0;
            z[14] = atomic_compare_exchange_weak(cell, &guess, 1), z[15] = guess;
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
            z[16] = atomic_load_explicit(cell, memory_order_relaxed);
            atomic_flag_clear(flag);
            z[17] = atomic_flag_test_and_set(flag), z[18] = atomic_flag_test_and_set(flag);
        }
    buffers:
      z: {type: int, len: 19}
      cell: {type: int, len: 1}
      flag: {type: int, len: 1}
    steps:
      - {launch: use, args: [z, cell, flag], global: 1}
      - {check: z, equals: [3, 5, 6, 10, 9, 11, 10, 12, -2, 0, 20, 1, 20, 0, 0, 21, 21, 0, 1]}

  - name: atomic-flag-contention
    description: A work-item that finds the flag clear is the only one inside, until it clears it again. Nobody spins.
    matrix:
      size: [{name: small, items: 8, rounds: 4}, {name: large, items: 4096, rounds: 512}]
    requires: {opencl-c: "3.0", features: [__opencl_c_atomic_scope_device, __opencl_c_atomic_order_acq_rel]}
    program:
      options: -cl-std=CL3.0
      source: |
        #define ADD(cell, value) atomic_fetch_add_explicit(cell, value, memory_order_acq_rel)
        kernel void enter(global atomic_flag *flag, global atomic_int *counts, int rounds) {
            for (int round = 0; round < rounds; round++) {
                if (atomic_flag_test_and_set_explicit(flag, memory_order_acquire)) continue;
                ADD(counts + 1 + !ADD(counts, 1), 1);
                ADD(counts, -1);
                atomic_flag_clear_explicit(flag, memory_order_release);
            }
        }
    buffers:
      flag: {type: int, len: 1, fill: 0}
      # Those inside, those who had company, and those who were alone.
      counts: {type: int, len: 3, fill: 0}
    steps:
      - {launch: enter, args: [flag, counts, {type: int, value: $size.rounds}], global: $size.items, local: 1}
      - {check: counts, count: 2, equals: 0}
      - assert: got.counts[2] > 0

  - name: atomic-float-exchange
    requires: {opencl-c: "1.1"}
    program:
      source: |
        kernel void swap(global float *cells, global float *olds, global const float *v) {
            local float near;
            size_t i = get_global_id(0);
            near = v[i];
            olds[2 * i] = atomic_xchg(cells + i, atomic_xchg(&near, -v[i]));
            olds[2 * i + 1] = near;
        }
    buffers:
      cells: {type: float, len: 64, fill: "uniform(-9, 9)"}
      v: {type: float, len: 64, fill: "uniform(-9, 9)"}
      olds: {type: float2, len: 64}
    steps:
      - {launch: swap, args: [cells, olds, v], global: 64, local: 1}
      - {check: cells, equals: v}
      - {check: olds, equals: "stack(cells, -v, axis=-1)"}
