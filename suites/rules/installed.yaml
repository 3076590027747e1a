version: 1
rules:
  - cases: "installed/pyfai::tests/test_ocl_azim_csr.py::TestOclAzimCSR::test_integrate_ng*"
    when: {platform: Portable Computing Language, driver: "3.1", distribution: debian, release: "12"}
    xfail: fail
    strict: false
    log: counts are almost the same
    reason: With pyFAI 0.21.3 the pixel counts are wrong in some runs and right in others, under plain pytest too.
