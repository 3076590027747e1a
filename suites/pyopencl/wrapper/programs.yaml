version: 1
suite: pyopencl/wrapper
description: The ways to make a program.

anchors:
  - &run-add {launch: add, args: [z, x, y], global: n}
  - &added {check: z, equals: x + y}

cases:
  - name: unknown-kernel
    mirrors: [test_wrapper.py::test_invalid_kernel_names_cause_failures]
    program: {file: add.cl}
    steps:
      - for: name
        in: [adq, ad, addd, ADD]
        steps:
          - {launch: "{name}", global: 1, error: CL_INVALID_KERNEL_NAME}
      - {info: CL_KERNEL_FUNCTION_NAME, of: add, matches: ^add$}

  - name: include-path
    description: One source, built twice; the second time its header has changed.
    mirrors: [test_wrapper.py::test_header_dep_handling]
    buffers:
      z: {type: int, len: 2}
    steps:
      - for: answer
        in: [41, 42]
        program:
          includes:
            outer.h: |
              #include <deep/inner.h>
              #define OUTER {answer}
            deep/inner.h: "#define INNER -7\n"
          options: -D BARE -D VALUED=3
          source: |
            #include <outer.h>
            kernel void report(global int *z) { z[0] = OUTER * BARE; z[1] = INNER * VALUED; }
        steps:
          - {launch: report, args: [z], global: 1}
          - {check: z, equals: ["{answer}", -21]}

  - name: binary
    mirrors: [test_wrapper.py::test_can_build_and_run_binary]
    requires: {work-group-size: 16}
    include: sum.part
    let: {n: 256}
    contexts: {elsewhere: {}}
    programs:
      original: {file: add.cl, context: elsewhere}
      main: {binary-of: original}
    steps:
      - release: program.original
      - {<<: *run-add, local: 16}
      - *added

  - name: program-of-kernel
    mirrors: [test_wrapper.py::test_program_valued_get_info]
    program: {file: add.cl}
    steps:
      - {info: CL_KERNEL_PROGRAM, of: add, is: program.main}
      - {info: CL_PROGRAM_BINARY_SIZES, as: size}
      - assert: size > 0

  - name: compile-and-link
    mirrors: [test_wrapper.py::test_compile_link]
    requires: {opencl: "1.2", work-group-size: 128, when: device.linker}
    programs:
      library:
        compile-only: true
        headers: &headers {cube.h: "int cube(int x);\n#define SHIFT 5\n"}
        source: |
          #include "cube.h"
          int cube(int x) { return x * x * x; }
      caller:
        compile-only: true
        headers: *headers
        defines: {SCALE: 3}
        source: |
          #include "cube.h"
          kernel void cubes(global int *z) {
              z[get_global_id(0)] = SCALE * cube(get_local_id(0)) + SHIFT * get_group_id(0);
          }
      main: {link: [library, caller]}
    buffers:
      z: {type: int, len: 16384}
    steps:
      - {launch: cubes, args: [z], global: 16384, local: 128}
      - {check: z, equals: 3 * (arange() % 128) ** 3 + 5 * (arange() // 128)}
      - {info: CL_PROGRAM_BINARY_TYPE, of: caller, equals: CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT}
      - {info: CL_PROGRAM_BINARY_TYPE, equals: CL_PROGRAM_BINARY_TYPE_EXECUTABLE}

  - name: unload-compiler
    description: What was built still runs, and the compiler comes back for the next build.
    mirrors: [test_wrapper.py::test_unload_compiler]
    requires: {opencl: "1.2"}
    include: sum.part
    let: {n: 1000}
    programs:
      main: {file: add.cl}
      later: {file: add.cl, options: -cl-denorms-are-zero}
    steps:
      - unload-compiler: true
      - *run-add
      - *added
      - build: later
      - {launch: later.add, args: [z, z, z], global: n}
      - {check: z, equals: 2 * float(x + y)}

  - name: spirv
    mirrors: [test_wrapper.py::test_spirv]
    requires: {spirv: true}
    include: sum.part
    steps:
      - for: bits
        in: [32, 64]
        steps:
          - when: device.address_bits == {bits}
            program: {il: "add-{bits}.spv"}
            steps: [*run-add, *added]
