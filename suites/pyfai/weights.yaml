version: 1
suite: pyfai/weights
description: Normalisation, flat fields and variances, through every engine.

anchors:
  splits: &splits
    - {name: none, is: 0}
    - {name: bbox, is: 1}
    - {name: full, is: 2}
  unsplit-histogram: &unsplit-histogram [{engine: histogram, split: [bbox, full]}]
  frame: &frame {frame: $size.frame, bins: $size.bins}
  # The frame is the dark current and the flat field, both in sixty-fourths, so each bin's signal is its normalisation.
  flat-frame: &flat-frame
    <<: *frame
    corrections: DARK | FLAT
    dark_current: randint(0, 4, size=area) + 1 - flat_field
    counts: dark_current + flat_field
  is-flat: &is-flat
    - assert: c = got.curve.x[totals.w > 0]; all(abs(c - 1) < 1e-6) and max(c) - min(c) < 1e-6
      message: a flat field gives a flat curve at 1

defaults:
  include: ["parts/${engine}.part", parts/curve.part]

cases:
  - name: average
    description: Weighted, the sums of signal and normalisation are divided; unweighted, each pixel is divided first.
    matrix:
      mean:
        - {name: weighted, bins: 10, bits: 0, values: corrected}
        - {name: unweighted, bins: 100, bits: UNWEIGHTED, values: got.pixels}
      engine: [histogram, csr, lut]
      split: *splits
      sectors: [1, 6]
    exclude: *unsplit-histogram
    mirrors: [test_azimuthal_integrator.py::TestUnweighted.test_$mean.name]
    let:
      frame: IMXPAD_S10
      bins: $mean.bins
      sectors: $sectors
      split: $split.is
      corrections: DUMMY | FLAT | SOLID_ANGLE | POISSON | $mean.bits
      values: $mean.values

  - name: factor
    matrix:
      engine: [lut, csr]
      factor: [1, 10]
      sectors: [1, 36]
      size: [{name: large, frame: PILATUS_100K, bins: 100}]
    mirrors: [test_azimuthal_integrator.py::TestSaxs.test_normalization_factor]
    let: {<<: *frame, sectors: $sectors, split: BBOX, factor: $factor, wanted_group: 8}

  - name: variance-2d
    matrix:
      engine: [histogram, csr, lut]
      size: [{name: large, frame: PILATUS_300K}]
    mirrors: [test_azimuthal_integrator.py::TestRange.test_variance_2d]
    let: {frame: $size.frame, bins: 11, sectors: 13, empty: 0}
    steps:
      - assert: min(got.high.y) >= 0 and min(got.curve.y) >= 0 and max(got.curve.y) > 0
        message: no variance or error is negative, and some are positive

  - name: flat-1d
    matrix:
      engine: [histogram, csr, lut]
      split: *splits
      size: [{name: large, frame: [640, 480], bins: 500}]
    exclude: *unsplit-histogram
    mirrors: [test_flat.py::TestFlat1D.test_correct]
    let: {<<: *flat-frame, split: $split.is}
    steps: *is-flat

  - name: flat-2d
    matrix:
      engine: [csr, lut]
      size: [{name: large, frame: [640, 480], bins: 500, sectors: 360}]
    mirrors: [test_flat.py::TestFlat2D.test_correct]
    let: {<<: *flat-frame, split: BBOX, sectors: $size.sectors, wanted_group: 8}
    steps: *is-flat
