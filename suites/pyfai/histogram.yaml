version: 1
suite: pyfai/histogram
description: Azimuthal integration by histograms that are filled through compare-and-swap.

anchors:
  atomics: &atomics
    - {name: 32, extensions: []}
    - {name: 64, extensions: [cl_khr_int64_base_atomics]}
  frame: &frame
    frame: $size.frame
    bins: $size.bins
    atomic_bits: $atomics.name

defaults:
  include: [parts/histogram.part, parts/curve.part]
  requires: {extensions: $atomics.extensions}
  programs:
    engine:
      files: [kernels/error_free.cl, kernels/histogram.cl]
      defines: {ATOMIC_BITS: $atomics.name}

cases:
  - name: 1d
    matrix:
      atomics: *atomics
      size:
        - {name: small, frame: MINIATURE, bins: 40}
        - {name: large, frame: PILATUS_100K, bins: 500}
    tags: [{name: smoke, only: {size: small}}]
    mirrors: [test_ocl_histo.py::TestOclHistogram.test_histogram1d]
    let: *frame

  - name: 2d
    matrix:
      atomics: *atomics
      size:
        - {name: small, frame: MINIATURE, bins: 30}
        - {name: large, frame: PILATUS_100K, bins: 300}
    tags: [{name: smoke, only: {size: small, atomics: 32}}]
    mirrors: [test_ocl_histo.py::TestOclHistogram.test_histogram2d]
    queues:
      main: {profiling: true}
    let: {<<: *frame, sectors: 36, empty: -42}

  - name: megapixel
    matrix:
      atomics: *atomics
      size: [{name: large, frame: PILATUS_1M, bins: 500}]
    mirrors: [test_openCL.py::TestMask.test_histogram]
    let: *frame

  - name: random-frame
    description: Signal, Poisson variance, normalisation and count, from counts with no pattern.
    matrix:
      atomics: *atomics
      size: [{name: small, frame: IMXPAD_S10, bins: 100}]
    mirrors: [test_azimuthal_integrator.py::TestIntergrationNextGeneration.test_histo]
    let: {<<: *frame, photons: "randint(0, 65536, size=area)"}
