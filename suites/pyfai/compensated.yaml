version: 1
suite: pyfai/compensated
description: >
  Kahan sums and double-word arithmetic. They fail if the compiler reorders sums, or if fma rounds twice:
  try --set options=-cl-fast-relaxed-math and --set options=-DUNFUSED_FMA.

parameters:
  options: ""

defaults:
  program:
    files: [kernels/error_free.cl, kernels/compensated.cl]
    options: $options
  queues:
    main: {profiling: true}

anchors:
  # The pair nearest to `exact`, where two floats can hold it.
  exactly: &exactly
    check: results
    equals: stack(float(exact), exact - float(exact), axis=-1)
    signed-zeros: false
  operands: &operands
    a: {type: float2, len: 1024, fill: "stack(float(first), first - float(first), axis=-1)"}
    b: {type: float2, len: 1024, fill: "stack(float(second), second - float(second), axis=-1)"}
    results: {type: float2, len: 1024}

cases:
  - name: kahan-sum
    description: 26 falling powers of two, whose sum has two bits more than a float.
    tags: [smoke]
    mirrors: [test_openCL.py::TestKahan.test_kahan]
    let: {exact: sum(terms)}
    buffers:
      terms: {type: float, len: 26, fill: 2 ** (25 - arange(26))}
      results: {type: float2, len: 1}
    steps:
      - {launch: kahan_sum, args: [results, terms, {type: uint, value: 26}], global: 1, local: 1}
      - *exactly

  - name: dot
    description: >
      The first vectors hold powers of two. The rest hold 16-bit numbers, whose products need the fma's
      error term at every width, and whose sums fit a pair exactly.
    matrix:
      width: [2, 3, 4, 8, 16]
    mirrors: [test_openCL.py::TestKahan.test_dot16]
    program:
      files: [kernels/error_free.cl, kernels/dot.cl]
      defines: {WIDTH: $width}
      options: $options
    let:
      powers: 2 ** ($width - 1 - arange($width))
      exact: sum(a * b, axis=1)
    buffers:
      a: &vectors
        type: float$width
        len: 64
        fill: concat(powers[None, :], randint(2 ** 15, 2 ** 16, size=[63, $width]))
      b: *vectors
      results: {type: float2, len: 64}
    steps:
      - {launch: compensated_dot, args: [results, a, b], global: 64, local: 1}
      - *exactly

  - name: error-free
    description: A sum or product of two floats, and its rounding error. Half of the operands differ in magnitude.
    matrix:
      f:
        - {name: ordered_two_sum, exact: a.x + b.x, exponents: "-24, 1", test: test_fast_sum2}
        - {name: two_sum, exact: a.x + b.x, exponents: "-24, 25", test: test_sum2}
        - {name: two_product, exact: a.x * b.x, exponents: "-24, 25", test: test_prod2}
    mirrors: [test_openCL.py::TestDoubleWord.$f.test]
    let:
      first: uniform(1, 2, size=1024)
      second: ldexp(uniform(1, 2, size=1024), randint($f.exponents, size=1024) * (arange(1024) % 2))
      exact: $f.exact
    buffers: *operands
    steps:
      - {launch: apply_$f.name, args: [results, a, b], global: 1024}
      - *exactly

  # Operands lie in [1, 2), so results lie below 4, and a relative error of k u^2 is at most k eps^2
  # (u = 2^-24, eps = 2^-23). The sums have k = 2 and 3, and the products 2 and 5. The quotients, which lie
  # below 2, are out by at most 1 and 3.5 eps^2: the sum of the roundings in the remainder and its quotient.
  - name: double-word
    matrix:
      f:
        - {name: pair_plus_float, exact: whole_a + b.x, limit: 2, test: test_dw_plus_fp}
        - {name: pair_plus_pair, exact: whole_a + whole_b, limit: 3, test: test_dw_plus_dw}
        - {name: pair_times_float, exact: whole_a * b.x, limit: 2, test: test_dw_times_fp}
        - {name: pair_times_pair, exact: whole_a * whole_b, limit: 5, test: test_dw_times_dw}
        - {name: pair_over_float, exact: whole_a / b.x, limit: 2, test: test_dw_div_fp}
        - {name: pair_over_pair, exact: whole_a / whole_b, limit: 4, test: test_dw_div_dw}
    mirrors: [test_openCL.py::TestDoubleWord.$f.test]
    let:
      first: uniform(1, 2, size=1024)
      second: uniform(1, 2, size=1024)
      whole_a: a.x + a.y
      whole_b: b.x + b.y
      exact: $f.exact
      limit: $f.limit * epsilon(float) ** 2
    buffers: *operands
    steps:
      - {launch: apply_$f.name, args: [results, a, b], global: 1024}
      - check: results
        equals: stack(exact, exact - got.results.x, axis=-1)
        abs: stack(ulp(exact) / 2 + limit, limit, axis=-1)
