version: 1
rules:
  # The fault is pyFAI 0.21's, and shows on any driver whose new buffers are not zeroed. With a cold cache,
  # PoCL's compiler has just used the memory that they are given. Each NaN among its leavings loses one pixel.
  - cases: "installed/pyfai::tests/test_ocl_azim_csr.py::TestOclAzimCSR::test_integrate_ng*"
    when: {distribution: debian, release: "12"}
    xfail: fail
    strict: false
    # The most pixels lost from one bin. With no counts at all, that is over 250.
    log: '\b\d\d?\.0 not less than or equal to 1 : counts are almost the same'
    reason: >-
      With no error model, pyFAI 0.21 reads a variance buffer that it never wrote, and drops each pixel whose
      variance there happens to be NaN.

  # With groups of 64, that kernel is clean under Oclgrind and right on Intel's runtime and rusticl, and PoCL still stalls.
  - cases: "installed/pyfai::tests/test_ocl_azim_csr.py::TestOclAzimCSR::test_medfilt"
    when: {platform: Portable Computing Language, type: cpu, driver: ["6.0", "7.1"]}
    skip: true
    reason: PoCL does not finish compiling pyFAI's median filter. The case `pyfai/robust::median-filter` shows when that is fixed.

  # An xfail would have to cover the exception that follows, whose failure does not name its cause.
  - cases:
      - "installed/clfft::tests/accuracy_test_*_double.*"
      - "installed/clfft::tests/clfft_DirectedTest*_double_*"
      - "installed/clfft::tests/mixed_radices*.double_precision_*"
    when: {platform: rusticl, driver: "22.3"}
    skip: true
    reason: The test takes double for granted, which this device does not claim.
  - cases: "installed/clfft::tests/*"
    hint: fail
    log: 'clfftBakePlan\(.*\)\s+Which is: 4103$'
    reason: Status 4103 is CLFFT_DEVICE_NO_DOUBLE. The test takes double for granted, which this device does not claim.
