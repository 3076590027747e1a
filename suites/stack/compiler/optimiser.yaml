version: 1
suite: stack/compiler
description: What an optimiser must leave as it is, and what build options ask for.

anchors:
  - &common ../../pyopencl/clmath/common.cl
  - &quotients
    x: {type: $T, len: 2000, fill: "choice([-1, 1]) * loguniform(1e-9, 1e9)"}
    y: {type: $T, len: 2000, fill: "choice([-1, 1]) * loguniform(1e-9, 1e9)"}
    z: {type: $T, shape: [2000, 5]}

cases:
  - name: exact-algebra
    matrix: {T: [float, double]}
    requires: {when: device.float_inf_nan and (sizeof($T) < 8 or device.fp64)}
    program: {files: [*common, optimiser.cl], defines: {T: $T}}
    let:
      s: concat(0.0, -0.0, 1, -1, 0.1, inf, -inf, nan, highest($T), lowest($T))
      n: 1000
    buffers:
      x: {type: $T, len: n, fill: "concat(repeat(s, 10), loguniform(1e-6, 1e6) * choice([-1, 1]))[:n]"}
      y: {type: $T, len: n, fill: "concat(tile(s, 10), normal(0, 10))[:n]"}
      w: {type: $T, len: n, fill: "concat(choice(s, 100), normal(0, 10))[:n]"}
      z: {type: $T, shape: [n, 16]}
    steps:
      - {launch: algebra, args: [z, x, y, w], global: n}
      - check: z
        equals: >-
          e = reshape(x, -1, 8);
          total = $T($T($T($T($T($T($T(0.0 + e[:, 0] + e[:, 1]) + e[:, 2]) + e[:, 3]) + e[:, 4]) + e[:, 5]) + e[:, 6]) + e[:, 7]);
          stack($T(x + y) - x, $T(x * y) * w, $T(x * w) + $T(y * w), $T(x * y) + w, $T(x + 3) - 3, x * 0.0, x + 0.0, 0.0 - x,
                x - x, -(x - y), isnan(x), not x < y, where(x < y, x, y), isinf(x), repeat(total, 8), x, axis=-1)

  - name: exact-division
    description: Division and sqrt are correctly rounded in double, and in float where the option asks for it.
    matrix:
      T: [float, double]
    requires: {when: device.fp64 if sizeof($T) == 8 else device.float_rounded_divide_sqrt}
    buffers: *quotients
    steps:
      - when: sizeof($T) == 4
        program: {files: [*common, optimiser.cl], defines: {T: $T}, options: -cl-fp32-correctly-rounded-divide-sqrt}
        steps: &divide
          - {launch: divide, args: [z, x, y], global: 2000}
          - {check: z, equals: "stack(x / y, $T(x + 1) / y, x / 3, x / 49, sqrt(abs(x)), axis=-1)"}
      - when: sizeof($T) == 8
        program: {files: [*common, optimiser.cl], defines: {T: $T}}
        steps: *divide

  - name: control-flow
    matrix:
      build: [{name: optimised, options: ""}, {name: unoptimised, options: -cl-opt-disable}]
    program: {file: control.cl, options: $build.options, defines: {T: int, U: uint}}
    buffers:
      x: {type: int, len: 1000, fill: permutation()}
      cells: {type: int, len: 1000}
      z: {type: int, shape: [1000, 10]}
    steps:
      - {launch: control, args: [z, x, cells, cells], global: 1000}
      - check: z
        equals: >-
          k = arange(67); both = x & 3 == 3;
          stack(cumsum(k * (k % 3 != 0))[x % 67], [3, 2, 24, 28, 24, 24, 16][x % 7], x * cumsum(k)[x % 37],
                [2, 3, 5, 7, 11, 13, 17, 19][x % 8] + [79, 112, 101, 110, 67, 76, 0][x % 7], 6 * x * (x % 3 + 1) - 10,
                10 * (1 + x % 2 + (not both)) + (both or x & 4 != 0), x + 1, x, 256 - x % 256, -(x % 2), axis=-1)

  - name: constant-operands
    matrix:
      T: [{name: int, U: uint}, {name: uint, U: uint}, {name: long, U: ulong}, {name: ulong, U: ulong}]
    program: {file: control.cl, defines: {T: $T.name, U: $T.U}}
    buffers:
      x: {type: $T.name, len: 1000, fill: "concat(special(), randbits())[:1000]"}
      y: {type: $T.name, len: 1000, fill: randbits()}
      z: {type: $T.name, shape: [1000, 12]}
    steps:
      - {launch: integers, args: [z, x, y], global: 1000}
      - check: z
        equals: >-
          a = $T.U(x); b = $T.U(y);
          $T.name(stack(div(x, 3), div(x, 7), div(x, 16), div(x, 1000000007), rem(x, 7), rem(x, 16), rem(x, 1000000007),
                        a * b, $T.U(a + b) < a, $T.U(2 * a) // 2, a - b, a << 13 ^ a >> 7, axis=-1))

  - name: constants
    matrix:
      T: [{name: float, limit: FLT, suffix: "##_F", literal: f}, {name: double, limit: DBL, suffix: "", literal: ""}]
    program:
      files: [*common]
      source: |
        #define M(name) M_##name$T.suffix
        #define LIMIT(name) JOIN($T.limit, _##name)
        kernel void constants(global $T.name *z, global int *limits) {
            $T.name reals[] = {M(E), M(LOG2E), M(LOG10E), M(LN2), M(LN10), M(PI), M(PI_2), M(PI_4), M(1_PI), M(2_PI), M(2_SQRTPI),
                               M(SQRT2), M(SQRT1_2), LIMIT(MAX), LIMIT(MIN), LIMIT(EPSILON), LIMIT(MANT_DIG), MAXFLOAT, 0.1$T.literal};
            int wholes[] = {CHAR_MIN, CHAR_MAX, UCHAR_MAX, SHRT_MIN, SHRT_MAX, USHRT_MAX, INT_MIN, INT_MAX, UINT_MAX >> 1,
                            sizeof(int3), sizeof(size_t), vec_step(float3)};
            for (int k = 0; k < 19; k++) z[k] = reals[k];
            for (int k = 0; k < 12; k++) limits[k] = wholes[k];
        }
    buffers:
      z: {type: $T.name, len: 19}
      limits: {type: int, len: 12}
    steps:
      - {launch: constants, args: [z, limits], global: 1}
      - check: z
        equals: >-
          [exp(1), 1 / log(2), 1 / log(10), log(2), log(10), pi, pi / 2, pi / 4, 1 / pi, 2 / pi, 2 / sqrt(pi), sqrt(2), sqrt(0.5),
           highest(), tiny(), epsilon(), 1 - ilogb(epsilon()), highest(float), 1 / 10]
      - check: limits
        equals: [-128, 127, 255, -32768, 32767, 65535, -2**31, 2**31 - 1, 2**31 - 1, 16, device.address_bits // 8, 4]

  - name: options
    description: One source, built again and again. A cache must tell the builds apart.
    buffers:
      z: {type: int, len: 3}
    steps:
      - for: [options, expected]
        in:
          - [-DA=1, "[1, 0, 0]"]
          - [-DA=2, "[2, 0, 0]"]
          - [-D A=-70000 -DB=0x10, "[-70000, 16, 0]"]
          - [-DA=B+B -w -DB, "[2, 1, 0]"]
          - [-DA=1 -cl-fast-relaxed-math, "[1, 0, 1]"]
          - [-cl-single-precision-constant -DA=1 -DB=sizeof(1.0), "[1, 4, 0]"]
          - [-DA=1, "[1, 0, 0]"]
        program:
          options: "{options}"
          source: |
            #ifndef B
            #define B 0
            #endif
            kernel void report(global int *z) {
                z[0] = A, z[1] = B, z[2] = 0;
            #ifdef __FAST_RELAXED_MATH__
                z[2] = 1;
            #endif
            }
        steps:
          - reset: z
          - {launch: report, args: [z], global: 1}
          - {check: z, equals: "{expected}"}

  - name: rebuild
    description: A program that is built again keeps nothing of its first options.
    program:
      first-options: -DVALUE=1 -DFIRST
      options: -DVALUE=2
      source: |
        kernel void report(global int *z) {
            *z = VALUE;
        #ifdef FIRST
            *z += 10;
        #endif
        }
    buffers:
      z: {type: int, len: 1}
    steps:
      - {launch: report, args: [z], global: 1}
      - {check: z, equals: 2}

  - name: one-letter-macro
    program: {options: -D A, source: "kernel void k(global int *z) { *z = A; }"}
    buffers:
      z: {type: int, len: 1}
    steps:
      - {launch: k, args: [z], global: 1}
      - {check: z, equals: 1}

  - name: similar-sources
    description: Programs of one length, with one kernel's name, that differ far from their start. All are alive at once.
    programs:
      first: {files: &long [*common, ../../pyopencl/clmath/convert.cl], source: "kernel void k(global int *z) { z[0] = 1; }"}
      second: {files: *long, source: "kernel void k(global int *z) { z[1] = 2; }"}
    buffers:
      z: {type: int, len: 2}
    steps:
      - {launch: first.k, args: [z], global: 1}
      - {launch: second.k, args: [z], global: 1}
      - {check: z, equals: [1, 2]}

  - name: changed-header
    description: Only the text of a header tells two compilations apart.
    requires: {opencl: "1.2", when: device.linker}
    buffers:
      z: {type: int, len: 1}
    steps:
      - for: answer
        in: [41, 42]
        programs:
          part:
            compile-only: true
            headers: {answer.h: "#define ANSWER {answer}\n"}
            source: |
              #include "answer.h"
              kernel void k(global int *z) { *z = ANSWER; }
          main: {link: [part]}
        steps:
          - {launch: k, args: [z], global: 1}
          - {check: z, equals: "{answer}"}

  - name: refused-programs
    programs:
      wrong: {source: "kernel void k(global int *z) { *z = missing; }", fails: missing}
      warned: {source: "#warning a doubt\nkernel void k(global int *z) { *z = 1; }", options: -Werror, fails: a doubt}
    steps:
      - build: wrong
      - build: warned
