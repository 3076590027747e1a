# What a device claims, against what it does. `clvet run` notes each claim that no case here requires.
version: 1
suite: stack
cases:
  - name: language
    matrix:
      version: ["1.1", "1.2", "2.0", "3.0"]
    requires: {opencl-c: $version}
    program:
      options: -cl-std=CL$version
      source: |
        kernel void k(global int *z) {
            int i = get_global_id(0);
        #if __OPENCL_C_VERSION__ >= 200
            z[i] = ctz(8 << i) - 3 + get_global_linear_id();
        #elif __OPENCL_C_VERSION__ == 120
            z[i] = popcount((1 << i) - 1) + i;
        #else
            z[i] = clamp(i, 0, 99) + ((int3)(0, 0, i)).z;
        #endif
        #ifdef __OPENCL_C_VERSION__
            z[i] += 1000 * __OPENCL_C_VERSION__;
        #else
            z[i] += 1000 * 110;  // The macro came with 1.2.
        #endif
        }
    buffers:
      z: {type: int, len: 8}
    steps:
      - {launch: k, args: [z], global: 8}
      - {check: z, equals: "2 * arange(8) + 1000 * round(100 * $version)"}

  - name: default-language
    tags: [smoke]
    requires: {opencl-c: "1.0"}
    program:
      source: |
        kernel void k(global int *z) { *z = __OPENCL_VERSION__; }
    buffers:
      z: {type: int, len: 1}
    steps:
      - {launch: k, args: [z], global: 1}
      - {check: z, equals: device.opencl}

  - name: extension
    matrix:
      name:
        - {name: cl_khr_byte_addressable_store, <<: &any-language {options: "", c: "1.0"}}
        - {name: cl_khr_fp16, <<: *any-language}
        - {name: cl_khr_fp64, <<: *any-language}
        - {name: cles_khr_int64, <<: *any-language}
        - {name: cl_khr_extended_bit_ops, <<: *any-language}
        # Its builtins depend on feature macros, which came with 3.0.
        - {name: cl_khr_integer_dot_product, options: -cl-std=CL3.0, c: "3.0"}
        - {name: cl_intel_subgroups, <<: *any-language}
    requires: {extensions: [$name.name], opencl-c: $name.c}
    program: {file: claims.cl, options: $name.options -DTEST_$name.name, defines: {CLAIM: $name.name}}
    buffers: &claim-buffers
      x: {type: int, len: 64, fill: 15 * arange(64)}
      cells: {type: int, len: 64, fill: 0}
      z: {type: int, len: 64}
    steps: &claim-steps
      - {launch: claim, args: [z, x, cells], global: 64}
      - {check: z, equals: x + 5}

  # Sub-groups need OpenCL C 2.0 or later.
  - name: sub-groups
    matrix:
      name:
        - cl_khr_subgroups
        - cl_khr_subgroup_ballot
        - cl_khr_subgroup_clustered_reduce
        - cl_khr_subgroup_extended_types
        - cl_khr_subgroup_non_uniform_arithmetic
        - cl_khr_subgroup_non_uniform_vote
        - cl_khr_subgroup_shuffle
        - cl_khr_subgroup_shuffle_relative
    requires: {extensions: [$name], opencl: "2.0"}
    steps:
      - when: device.opencl_c >= 300
        program: {file: claims.cl, options: -cl-std=CL3.0 -DTEST_$name, defines: {CLAIM: $name}}
        buffers: *claim-buffers
        steps: *claim-steps
      - when: device.opencl_c == 200
        program: {file: claims.cl, options: -cl-std=CL2.0 -DTEST_$name, defines: {CLAIM: $name}}
        buffers: *claim-buffers
        steps: *claim-steps

  - name: feature
    matrix:
      name:
        - __opencl_c_atomic_order_acq_rel
        - __opencl_c_atomic_order_seq_cst
        - __opencl_c_atomic_scope_all_devices
        - __opencl_c_atomic_scope_device
        - __opencl_c_fp64
        - __opencl_c_generic_address_space
        - __opencl_c_int64
        - __opencl_c_integer_dot_product_input_4x8bit
        - __opencl_c_integer_dot_product_input_4x8bit_packed
        - __opencl_c_program_scope_global_variables
        - __opencl_c_subgroups
        - __opencl_c_work_group_collective_functions
    requires: {features: [$name], opencl-c: "3.0"}
    program: {file: claims.cl, options: -cl-std=CL3.0 -DTEST_$name, defines: {CLAIM: $name}}
    buffers: *claim-buffers
    steps: *claim-steps

  - name: int32-base-atomics
    matrix:
      space: [global, local]
    requires: {extensions: ["cl_khr_${space}_int32_base_atomics"]}
    program:
      file: atomics.cl
      options: -DIN_$space
      defines: {CLAIM: "cl_khr_${space}_int32_base_atomics", T: int, WIDTH: 32, EXTENDED: 0}
    let: {n: "minimum(16, kernel.contend.max_local_size)"}
    buffers:
      x: {type: int, len: n, fill: "(arange(n) * 7 % 16 + 1) * 2 ** 20"}
      words: {type: int, len: 5, fill: "0"}
    steps:
      - {launch: contend, args: [words, x], global: n, local: n}
      - {check: words, equals: "[sum(x), -sum(x), n, -n, x[0]]"}

  - name: int32-extended-atomics
    matrix:
      space: [global, local]
    requires: {extensions: ["cl_khr_${space}_int32_extended_atomics"]}
    program:
      file: atomics.cl
      options: -DIN_$space
      defines: {CLAIM: "cl_khr_${space}_int32_extended_atomics", T: int, WIDTH: 32, EXTENDED: 1}
    let: {n: "minimum(16, kernel.contend.max_local_size)"}
    buffers:
      x: {type: int, len: n, fill: "(arange(n) * 7 % 16 + 1) * 2 ** 20"}
      words: {type: int, len: 5, fill: "[2 ** 30, 0, 0, -1, 0]"}
    steps:
      - {launch: contend, args: [words, x], global: n, local: n}
      - {check: words, equals: "[min(x), max(x), (2 ** n - 1) * 2 ** (31 - n), -(2 ** n), 2 ** n + 1]"}

  - name: int64-base-atomics
    matrix:
      space: [global, local]
    requires: {extensions: [cl_khr_int64_base_atomics]}
    program:
      file: atomics.cl
      options: -DIN_$space
      defines: {CLAIM: cl_khr_int64_base_atomics, T: long, WIDTH: 64, EXTENDED: 0}
    let: {n: "minimum(16, kernel.contend.max_local_size)"}
    buffers:
      x: {type: long, len: n, fill: "(arange(n) * 7 % 16 + 1) * 2 ** 52"}
      words: {type: long, len: 5, fill: "0"}
    steps:
      - {launch: contend, args: [words, x], global: n, local: n}
      - {check: words, equals: "[sum(x), -sum(x), n, -n, x[0]]"}

  - name: int64-extended-atomics
    matrix:
      space: [global, local]
    requires: {extensions: [cl_khr_int64_extended_atomics]}
    program:
      file: atomics.cl
      options: -DIN_$space
      defines: {CLAIM: cl_khr_int64_extended_atomics, T: long, WIDTH: 64, EXTENDED: 1}
    let: {n: "minimum(16, kernel.contend.max_local_size)"}
    buffers:
      x: {type: long, len: n, fill: "(arange(n) * 7 % 16 + 1) * 2 ** 52"}
      words: {type: long, len: 5, fill: "[2 ** 62, 0, 0, -1, 0]"}
    steps:
      - {launch: contend, args: [words, x], global: n, local: n}
      - {check: words, equals: "[min(x), max(x), (2 ** n - 1) * 2 ** (63 - n), -(2 ** n), 2 ** n + 1]"}

  - name: images
    requires: {features: [__opencl_c_images], opencl-c: "3.0"}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void k(global float4 *z, read_only image2d_t picture) {
            int x = get_global_id(0);
            z[x] = read_imagef(picture, (int2)(x, 0));
        }
    buffers:
      picture: {image: 2d, type: float4, shape: [1, 4], fill: arange(16), flags: read-only}
      z: {type: float4, len: 4}
    steps:
      - {launch: k, args: [z, picture], global: 4}
      - {check: z, equals: arange(16)}

  - name: read-write-images
    requires: {features: [__opencl_c_read_write_images], opencl-c: "3.0"}
    program:
      options: -cl-std=CL3.0
      source: |
        kernel void k(read_write image2d_t picture) {
            int2 at = (int2)(get_global_id(0), 0);
            write_imagef(picture, at, 2 * read_imagef(picture, at));
        }
    buffers:
      picture: {image: 2d, type: float4, shape: [1, 4], fill: arange(16)}
    steps:
      - {launch: k, args: [picture], global: 4}
      - {check: picture, equals: 2 * picture}

  - name: 3d-image-writes
    requires: {extensions: [cl_khr_3d_image_writes]}
    program:
      source: &volume-source |
        #if __OPENCL_C_VERSION__ < 300
        #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
        #endif
        kernel void k(write_only image3d_t volume) {
            int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
            write_imagef(volume, at, 4 * (at.x + 4 * at.y + 12 * at.z) + (float4)(0, 1, 2, 3));
        }
    buffers: &volume-buffers
      volume: {image: 3d, type: float4, shape: [2, 3, 4]}
    steps: &volume-steps
      - {launch: k, args: [volume], global: [4, 3, 2]}
      - {check: volume, equals: arange(96)}

  - name: 3d-image-writes-feature
    requires: {features: [__opencl_c_3d_image_writes], opencl-c: "3.0"}
    program: {options: -cl-std=CL3.0, source: *volume-source}
    buffers: *volume-buffers
    steps: *volume-steps

  # Programs choose their types by these macros, so one without its claim lets double or half leak.
  - name: no-macro-without-claim
    matrix:
      name: [cl_khr_fp64, cl_khr_fp16]
    tags: [{name: smoke, only: {name: cl_khr_fp64}}]
    program:
      defines: {CLAIM: $name}
      source: |
        kernel void k(global int *z) {
        #if CLAIM
            *z = 1;
        #else
            *z = 0;
        #endif
        }
    buffers:
      z: {type: int, len: 1}
    steps:
      - {launch: k, args: [z], global: 1}
      - {check: z, equals: "device.${name}"}

  - name: fp64-pragma
    tags: [smoke]
    requires: {extensions: [cl_khr_fp64]}
    program:
      log: clean
      source: |
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void k(global double *z, double a) { z[get_global_id(0)] += a; }
    buffers:
      z: {type: double, len: 8, fill: arange(8)}
    steps:
      - {launch: k, args: [z, {type: double, value: 2 ** 40}], global: 8}
      - {check: z, equals: z + 2 ** 40}

  # Without fp64, a constant with no suffix is a float.
  - name: unsuffixed-constants
    tags: [smoke]
    program:
      source: |
        kernel void k(global float *z, global const float *x) {
            size_t i = get_global_id(0);
            z[i] = x[i] > 3.5 ? 0.5 * x[i] + 1e1 : fabs(x[i] - 2.25);
        }
    buffers:
      x: {type: float, len: 8, fill: arange(8)}
      z: {type: float, len: 8}
    steps:
      - {launch: k, args: [z, x], global: 8}
      - {check: z, equals: "where(x > 3.5, 0.5 * x + 10, abs(x - 2.25))"}

  # How these are passed depends on the CPU's vector registers, and the kernel and the driver's
  # library of built-in functions must agree on it.
  - name: wide-vectors
    tags: [{name: smoke, only: {T: float8}}]
    matrix:
      T: [float8, float16]
    program:
      defines: {T: $T}
      source: |
        __attribute__((noinline)) T blend(float weight, T a, T b) { return weight * a + b; }

        kernel void k(global T *called, global T *sines, global const T *x, T offset) {
            size_t i = get_global_id(0);
            called[i] = fmax(blend(2, x[i], offset), x[i].s7);
            sines[i] = sin(x[i]);
        }
    buffers:
      x: {type: $T, len: 16, fill: "floor(uniform(-64, 64)) / 16"}
      called: {type: $T, len: 16}
      sines: {type: $T, len: 16}
    steps:
      - {launch: k, args: [called, sines, x, {type: $T, value: 1}], global: 16}
      - {check: called, equals: "maximum(2 * x + 1, reshape(x.s7, [16, 1]))"}
      - {check: sines, equals: sin(x), ulp: spec(sin)}
