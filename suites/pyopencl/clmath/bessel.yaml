version: 1
suite: pyopencl/clmath
description: Long recurrences and series in double, held to pyopencl's limits.

anchors:
  - &euler 0.57721566490153286
  - &complex
    files: [common.cl, complex.cl, hankel.cl]
    defines: {T: double, EULER_GAMMA: *euler}
  - &plane "loguniform(1e-5, 100) * exp(1j * uniform(-pi, pi))"
  # Each case has one launch geometry, so that its sizes share a compiled kernel.
  - &grid {global: $n, local: "10 if device.max_work_group_size >= 10 else 1"}

cases:
  - name: bessel
    description: J and Y. The orders from 0 to 29 take turns along the points.
    mirrors: [test_clmath.py::test_bessel]
    matrix: {n: [300, 1000000]}
    program:
      files: [common.cl, bessel.cl]
      defines: {EULER_GAMMA: *euler}
    buffers:
      x: {type: double, len: $n, fill: "sort(loguniform(1e-5, 1e5))"}
      orders: {type: int, len: $n, fill: arange() % 30}
      j: {type: double, len: $n}
      y: {type: double, len: $n}
    steps:
      - {<<: *grid, launch: bessel, args: [j, y, orders, x]}
      - {check: j, equals: "besselj(orders, x)", abs: 1e-10}
      - {check: y, equals: "bessely(orders, x)", abs: 1e-10, rel: 1e-10}

  - name: complex-bessel
    description: J of order 40. Beside its zeros, which lie on the real axis beyond 40, the limit is absolute.
    mirrors: [test_clmath.py::test_complex_bessel]
    matrix: {n: [300, 100000]}
    program: *complex
    buffers:
      z: {type: cdouble, len: $n, fill: *plane}
      j: {type: cdouble, len: $n}
    steps:
      - {<<: *grid, launch: bessel_j, args: [j, z, {type: int, value: 40}]}
      - {check: j, equals: "besselj(40, z)", rel: 2e-13, abs: "where(abs(z) > 40, 1e-14, 0)"}

  - name: hankel
    description: >-
      H0 and H1. Beside their zeros, which lie under the negative real axis, the limit is absolute.
      The points repeat after 30011, since the host takes several microseconds for each.
    mirrors: [test_clmath.py::test_hankel_01_complex]
    matrix: {n: [300, 1000000]}
    program: *complex
    let:
      distinct: minimum($n, 30011)
      points: cdouble(loguniform(1e-5, 100, distinct) * exp(1j * uniform(-pi, pi, distinct)))
      floor: where(points.real < -2 and points.imag < 0, 1e-14, 0)
    buffers:
      z: {type: cdouble, len: $n, fill: resize(points)}
      h0: {type: cdouble, len: $n}
      h1: {type: cdouble, len: $n}
    steps:
      - {<<: *grid, launch: hankel, args: [h0, h1, z]}
      - {check: h0, equals: "resize(hankel1(0, points))", rel: 4e-13, abs: resize(floor)}
      - {check: h1, equals: "resize(hankel1(1, points))", rel: 2e-13, abs: resize(floor)}
