version: 1
rules:
  - cases:
      - "installed/pyfai::tests/test_openCL.py::TestMask::*"
      - "installed/pyfai::tests/test_peak_finder.py::*"
    skip: true
    reason: These tests download detector images, and this autopkgtest has no network.
