version: 1
suite: pyopencl/wrapper
description: Shared virtual memory.

defaults:
  program: {file: add.cl}
  let: {n: 3000}

cases:
  - name: coarse-svm
    mirrors: [test_wrapper.py::test_coarse_grain_svm]
    buffers:
      x: {type: float, len: n, memory: svm}
      z: {type: float, len: n, memory: svm, alignment: 64}
      new: {type: float, len: 1000, fill: "uniform(1, 2)", memory: host}
    steps:
      - {fill: x, value: 17.25}
      - {map: x, as: view, offset: 500, count: 1000}
      - {check: view, equals: 17.25}
      - {store: view, value: new}
      - unmap: view
      - {launch: add, args: [{svm: z, offset: 32}, {svm: x, offset: 500}, x], global: 400}
      - {map: z, as: result, access: read}
      - {check: result, equals: "paste(z, new[:400] + 17.25, 32)"}
      - unmap: result

  - name: svm-fill-and-copy
    mirrors: [test_wrapper.py::test_coarse_grain_svm]
    buffers:
      array: {type: uchar, len: n, fill: "randint(0, 200)", memory: host}
      a: {type: uchar, len: n, memory: svm}
      b: {type: uchar, len: n, memory: svm}
      back: {type: uchar, len: n, memory: host}
      constants: {type: int, len: 10, fill: randbits(), memory: svm, flags: read-only}
    steps:
      - {copy: array, to: a, from-offset: 3, to-offset: 10, count: 2001}
      - {check: a, equals: "paste(a, array[3:2004], 10)"}
      - {copy: a, to: b, from-offset: 11, to-offset: 5, count: 1999, blocking: false}
      - {check: b, equals: "paste(b, array[4:2003], 5)"}
      - {copy: b, to: back, from-offset: 6, to-offset: 1, count: 1997}
      - {check: back, equals: "paste(back, array[5:2002], 1)"}
      - reset: a
      - {fill: a, type: uchar8, value: arange(8), offset: 16, count: 800}
      - {check: a, equals: "paste(a, tile(arange(8), 100), 16)"}
      - {check: constants, equals: constants}

  - name: buffer-over-svm
    mirrors: [test_wrapper.py::test_coarse_grain_svm]
    buffers:
      shared: {type: float, len: n, fill: "uniform(1, 2)", memory: svm}
      x: {parent: shared}
    steps:
      - {launch: add, args: [x, x, x], global: n}
      - {check: x, equals: 2 * shared}
      - {map: shared, as: view, access: read}
      - {check: view, equals: 2 * shared}
      - unmap: view
      - {info: CL_MEM_USES_SVM_POINTER, of: x, equals: CL_TRUE}

  - name: fine-svm
    description: The host reads and writes it with no map.
    mirrors: [test_wrapper.py::test_fine_grain_svm]
    buffers:
      x: {type: float, len: n, fill: "uniform(1, 2)", memory: svm-fine, alignment: 64}
    steps:
      - {launch: add, args: [x, x, x], global: n}
      - {check: x, equals: 2 * x}
      - {store: x, value: 17, offset: 100, count: 50}
      - {launch: add, args: [x, x, x], global: n}
      - {check: x, equals: "paste(4 * x, full(50, 34), 100)"}
