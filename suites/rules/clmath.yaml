version: 1
rules:
  - cases: "pyopencl/clmath::real[family=circular,T=float,*]"
    when: &pocl {platform: Portable Computing Language, type: cpu, architecture: amd64, driver: ">= 3.1, <= 7.1"}
    xfail: fail
    log: 'counts=\[2, .*f=sin,'
    reason: >-
      sin of a float vector is wrong in its small lanes when another lane is very large: 2.2e-8 gives 0.011.

  - cases: "pyopencl/clmath::real[family=parts,*]"
    when: *pocl
    xfail: fail
    strict: false
    log: 'counts=\[2, .*f=ldexp,'
    reason: >-
      ldexp of a vector is not correctly rounded where the result is subnormal (up to 1 ULP), for a few
      arguments.

  # Seen with PoCL 3.1 and 5.0. They are not strict, since a variant can keep PoCL from using AVX-512.
  - cases: "pyopencl/clmath::real[family=parts,T=double,*]"
    when: &pocl-avx512 {<<: *pocl, cpu-flag: avx512f}
    xfail: fail
    strict: false
    log: f=frexp,.*lanes=8
    reason: With AVX-512, frexp of a double8 gives the exponent -1022 for 0.

  - cases: "pyopencl/clmath::real[family=power,T=double,widths=wide]"
    when: *pocl-avx512
    xfail: fail
    strict: false
    log: f=pow,.*lanes=8
    reason: With AVX-512, pow of a double8 is off by 87 ULP for some arguments, and misses an overflow.

  - cases: "pyopencl/clmath::real[family=remainders,T=double,widths=wide]"
    when: *pocl-avx512
    skip: true
    reason: With AVX-512, fmod of a double8 gives no answer within a minute.

  - cases: "pyopencl/clmath::zero-signs[*]"
    when: *pocl
    xfail: fail
    log: 'value=cospi\(x\)'
    reason: cospi(0.5) is -0, where the specification has +0.

  - cases: "pyopencl/clmath::integer[T=long]"
    when: &rusticl {platform: rusticl, device: llvmpipe, driver: ">= 22.3, <= 26.2"}
    xfail: fail
    log: value=mad_sat
    reason: mad_sat of long saturates where it should not, and at the wrong end.

  - cases: "pyopencl/clmath::real[family=power,T=float,*]"
    when: *rusticl
    xfail: fail
    strict: false
    log: 'counts=.*f=rootn,'
    reason: rootn gives 0 for some results just above the least normal float, such as 2.2e-38. Not every seed has one.

  - cases: "pyopencl/clmath::real[family=special,T=float,*]"
    when: *rusticl
    xfail: fail
    log: f=tgamma,
    reason: tgamma exceeds its limit of 16 ULP for ordinary arguments (20 ULP at 8.9).

  - cases: "pyopencl/clmath::zero-signs[T=float]"
    when: {<<: *rusticl, driver: ">= 22.3, <= 25.0"}
    xfail: fail
    log: 'value=fma\('
    reason: fma(-0, 0, 0) is -0, where IEEE 754 has +0.

  - cases:
      - "pyopencl/clmath::real[family=circular,T=float,widths=wide]"
      - "pyopencl/clmath::real[family=remainders,T=float,widths=wide]"
    when: {platform: rusticl, device: llvmpipe}
    skip: true
    reason: llvmpipe compiles each lane of a vector on its own, and needs over a minute on a loaded machine for these.

  - cases: ["pyopencl/clmath::integer[T=long]", "pyopencl/clmath::integer[T=int]", "pyopencl/clmath::integer[T=uint]"]
    when: &intel {platform: Intel, type: cpu, driver: "2026.22"}
    xfail: fail
    log: value=mad_sat
    reason: mad_sat of long, and of int and uint vectors, fails to saturate, or saturates at the wrong end.

  - cases: "pyopencl/clmath::real[family=order,T=double,*]"
    when: [*intel, &oclgrind {platform: Oclgrind, driver: "21.10"}]
    xfail: fail
    strict: false
    log: counts=.*f=clamp,
    reason: clamp(x, NAN, NAN) is NaN, where the specification's formula gives x. Not every seed has two NaN limits.

  - cases: "pyopencl/clmath::integer[T=long]"
    when: *oclgrind
    xfail: fail
    log: value=add_sat
    reason: add_sat(LONG_MIN, LONG_MIN) is 0.

  - cases: "pyopencl/clmath::real[family=parts,*]"
    when: *oclgrind
    xfail: fail
    log: 'counts=.*value=fract\('
    reason: fract of an infinity is just under 1, where the specification has 0.

  - cases: "pyopencl/clmath::real[family=remainders,*]"
    when: *oclgrind
    xfail: fail
    log: 'counts=.*slot=3, f=remquo,'
    reason: Where remquo gives NaN, its quotient is not 0.

  - cases: "pyopencl/clmath::real[family=arithmetic,T=double,*]"
    when: *oclgrind
    xfail: fail
    log: f=cbrt,
    reason: cbrt of a double exceeds its limit of 2 ULP (2.46 ULP at -7.69).

  - cases: "pyopencl/clmath::real[family=order,T=float,*]"
    when: *oclgrind
    xfail: fail
    log: counts=.*slot=5,
    reason: isnormal is true for a subnormal float.

  - cases: "pyopencl/clmath::real[family=half-turns,*]"
    when: *oclgrind
    xfail: fail
    log: f=sinpi,
    reason: sinpi misses its zeros. sinpi(-10) is 1.2e-15.

  - cases: "pyopencl/clmath::convert-to-real[T=float]"
    when: *oclgrind
    xfail: fail
    log: S=long, row=0,
    reason: convert_float of a long rounds twice.

  - cases: "pyopencl/clmath::convert-from-real[how=in_range,*]"
    when: *oclgrind
    xfail: fail
    log: rounding=rtp
    reason: convert_int_rtp and its like, without saturation, round a negative number down.

  - cases: "pyopencl/clmath::zero-signs[*]"
    when: *oclgrind
    xfail: fail
    log: 'value=cospi\(x\)'
    reason: cospi(0.5) is 6e-17, where the specification has 0.

  - cases: "pyopencl/clmath::integer[T=long]"
    when: &nvidia {platform: NVIDIA CUDA, driver: "580"}
    xfail: fail
    log: value=mad_sat
    reason: mad_sat of long fails to saturate, or saturates at the wrong end.

  - cases: "pyopencl/clmath::interpolation[*]"
    when: *nvidia
    xfail: fail
    log: value=sign\(tgamma
    reason: lgamma_r gives the sign as 0 or 1, where the specification has 1 or -1.

  - cases: "pyopencl/clmath::zero-signs[*]"
    when: *nvidia
    xfail: fail
    log: value=tanpi\(x\)
    reason: tanpi(1) is +0, where the specification has -0.
