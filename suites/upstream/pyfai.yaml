# The tests of pyFAI that put a driver to work, for `clvet list --coverage`.
# The names are upstream's; which ones are driver-facing is model-labelled.
project: pyFAI
release: 2026.9.0
tests:
  test_addition.py:
    - TestAddition.test_add
    - TestAddition.test_measurement
  test_collective.py:
    - TestGroupFunction.test_reduction
    - TestGroupFunction.test_atomic
    - TestGroupFunction.test_Hillis_Steele
    - TestGroupFunction.test_Blelloch
    - TestGroupFunction.test_Blelloch_multipass
    - TestGroupFunction.test_sort
    - TestGroupFunction.test_sort4
  test_preproc.py:
    - TestPreproc.test_preproc
    - TestPreproc.test_opencl
  test_ocl_azim_csr.py:
    - TestOclAzimCSR.test_integrate_ng
    - TestOclAzimCSR.test_integrate_ng_single
    - TestOclAzimCSR.test_sigma_clip
    - TestOclAzimCSR.test_medfilt
  test_ocl_azim_lut.py:
    - TestOclAzimLUT.test_integrate_ng
  test_ocl_histo.py:
    - TestOclHistogram.test_histogram1d
    - TestOclHistogram.test_histogram2d
  test_ocl_sort.py:
    - TestOclSort.test_sort_vert
    - TestOclSort.test_filter_vert
    - TestOclSort.test_sort_hor
    - TestOclSort.test_filter_hor
    - TestOclSort.test_mean_vert
    - TestOclSort.test_mean_hor
    - TestOclSort.test_sigma_clip_vert
    - TestOclSort.test_sigma_clip_hor
  test_openCL.py:
    - TestMask.test_histogram
    - TestMask.test_OpenCL_sparse
    - TestMask.test_OpenCL_sigma_clip
    - TestSort.test_reference_book
    - TestSort.test_reference_file
    - TestSort.test_sort_all
    - TestSort.test_sort_horizontal
    - TestSort.test_sort_vertical
    - TestKahan.test_kahan
    - TestKahan.test_dot16
    - TestDoubleWord.test_fast_sum2
    - TestDoubleWord.test_sum2
    - TestDoubleWord.test_prod2
    - TestDoubleWord.test_dw_plus_fp
    - TestDoubleWord.test_dw_plus_dw
    - TestDoubleWord.test_dw_times_fp
    - TestDoubleWord.test_dw_times_dw
    - TestDoubleWord.test_dw_div_fp
    - TestDoubleWord.test_dw_div_dw
  test_peak_finder.py:
    - TestOclPeakFinder.test_simple_peak_finder
    - TestOclPeakFinder.test_azimuthal_peak_finder
    - TestOclPeakFinder.test_azimuthal_peak_finder_single
    - TestOclPeakFinder.test_azimuthal_peak_finder_chauvenet
    - TestOclPeakFinder.test_peakfinder
  test_azimuthal_integrator.py:
    - TestAzimHalfFrelon.test_medfilt1d
    - TestAzimHalfFrelon.test_radial
    - TestSaxs.test_normalization_factor
    - TestIntergrationNextGeneration.test_histo
    - TestRange.test_variance_2d
    - TestUnweighted.test_weighted
    - TestUnweighted.test_unweighted
  test_bug_regression.py:
    - TestBugRegression.test_bug_2538
  test_csr.py:
    - TestCSR.test_opencl_csr
  test_distortion.py:
    - TestOther.test_mask
  test_error_model.py:
    - TestErrorModel.test
  test_flat.py:
    - TestFlat1D.test_correct
    - TestFlat2D.test_correct
  test_integrate.py:
    - TestIntegrate1D.testQ
    - TestIntegrate1D.testR
    - TestIntegrate1D.test2th
  test_mask.py:
    - TestMask.test_mask_LUT_OCL
    - TestMask.test_mask_CSR_OCL
    - TestMaskBeamstop.test_mask_LUT_OCL
    - TestMaskBeamstop.test_nomask_LUT_OCL
  test_medfilt_engine.py:
    - TestMedfilt.test_opencl
