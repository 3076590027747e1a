# A fault of packaging, which reaches across the suites. The rule is not strict, since an upload of
# libclc can mend it with no change in the driver's version.
version: 1
rules:
  - cases:
      - "stack::wide-vectors[*]"
      - "stack/compiler::second-results[T=float,*]"
      - "pyopencl/array::complex-times-scalar[*]"
      - "pyopencl/array::real-with-complex[types=float-cfloat,*]"
      - "pyopencl/array::complex-inverse[T=float,*]"
      - "pyopencl/array::parts-of-*"
      - "pyopencl/clmath::half-precision"
      - "pyopencl/clmath::out-of-order[*]"
      - "pyopencl/clmath::complex[T=float]"
      - "pyopencl/clmath::complex-multiply-add[T=float]"
      - "pyopencl/clmath::real[family=remainders,T=float,*]"
      - "pyopencl/clmath::real[family=arithmetic,T=float,*]"
      - "pyopencl/clmath::real[family=circular,T=float,*]"
      - "pyopencl/clmath::zero-signs[T=float]"
      - "pyfai/compensated::*"
    when: {platform: rusticl, device: llvmpipe, driver: "26.2", distribution: debian}
    xfail: build-error
    log: nir_shader not fully linked
    strict: false
    reason: >-
      With Debian's libclc 22, no kernel that calls fma, sin, cos, tan or remquo on a float can be built.
      Mesa warns that it expects a patched libclc.
