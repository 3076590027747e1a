version: 1
suite: installed/pyfai
description: The installed pyFAI's own OpenCL tests, and builds of the kernels that it ships.
on-request: true
tags: installed
parameters:
  python: /usr/bin/python3
  site_packages:
    default: /usr/lib/python3/dist-packages
    description: (the directory that holds pyFAI and silx)
    path: true
anchors:
  - &doubleword $site_packages/silx/resources/opencl/doubleword.cl
  - &preprocess $site_packages/pyFAI/resources/openCL/preprocess.cl
  - &memset $site_packages/pyFAI/resources/openCL/memset.cl
  # pyFAI drops this include, which is there for an editor's sake.
  - &no_editor_header {for_eclipse.h: ""}
cases:
  - name: build-preprocess
    program:
      files: [*preprocess]
      includes: *no_editor_header
      defines: {NIMAGE: 94965}
    steps: [{build: main}]

  - name: build-histogram
    description: pyFAI falls back on this form where a compiler refuses its 64-bit atomics, as PoCL's does.
    program:
      files:
        - $site_packages/pyFAI/resources/openCL/deactivate_atomic64.cl
        - *doubleword
        - *preprocess
        - $site_packages/pyFAI/resources/openCL/ocl_histo.cl
      includes: *no_editor_header
      defines: {NBINS: 500, NIMAGE: 94965, WORKGROUP_SIZE: 32}
    steps: [{build: main}]

  - name: build-lut
    matrix: {on_cpu: [0, 1]}
    program:
      files: [*doubleword, *preprocess, *memset, $site_packages/pyFAI/resources/openCL/ocl_azim_LUT.cl]
      includes: *no_editor_header
      defines: {NBINS: 500, NIMAGE: 94965, NLUT: 400, ON_CPU: $on_cpu}
    steps: [{build: main}]

  - name: build-sort
    program:
      files:
        - *doubleword
        - $site_packages/pyFAI/resources/openCL/bitonic.cl
        - $site_packages/pyFAI/resources/openCL/separate.cl
        - $site_packages/pyFAI/resources/openCL/sigma_clip.cl
      includes: *no_editor_header
    steps: [{build: main}]

  - name: build-peak-picker
    program:
      files: [$site_packages/pyFAI/resources/openCL/simple_peak_picker.cl]
      includes: *no_editor_header
    steps: [{build: main}]

  - name: build-listed
    description: These engines' files differ between releases, so pyFAI is asked for the list.
    matrix:
      engine:
        - {name: csr, module: azim_csr, class: OCL_CSR_Integrator}
        - {name: peak-finder, module: peak_finder, class: OCL_PeakFinder}
    env: {PYOPENCL_COMPILER_OUTPUT: 1, PYOPENCL_NO_CACHE: 1}
    command:
      - $python
      - -c
      - |
        import pyopencl
        from pyFAI.opencl import concatenate_cl_kernel
        from pyFAI.opencl.${engine.module} import ${engine.class} as engine

        source = concatenate_cl_kernel(engine.kernel_files)
        context = pyopencl.create_some_context(interactive=False)
        pyopencl.Program(context, source).build("-D NBINS=500 -D NIMAGE=94965 -D WORKGROUP_SIZE=32")

  - name: tests
    timeout: 600
    pytest:
      python: $python
      args: [--pyargs, pyFAI.opencl.test]
