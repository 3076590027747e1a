# Each of these kernels is clean under Oclgrind, and right on Intel's CPU runtime.
version: 1
rules:
  - cases: "pyfai/robust::median-filter"
    when: &pocl {platform: Portable Computing Language, type: cpu}
    seen: ["3.1", "6.0", "7.1"]
    xfail: timeout
    stage: launch
    message: \(integrate_quantiles\)
    reason: >-
      PoCL does not finish compiling a kernel with this many loops and branches around barriers.
      pyFAI's own median filter stalls in the same way.

  # The same kernel is right with a local size of (N, 1), and with POCL_WORK_GROUP_METHOD=repl.
  - cases: "pyfai/sort::vector-sort[along=rows]"
    when: *pocl
    seen: ["3.1", "6.0"]
    fixed: "7.1"
    xfail: fail
    step: check image
    # The values lie from 0 to 1.
    at-most: {fraction: 0.9, error: 1}
    reason: PoCL's work-item loops lose values from the bitonic sort's nested barrier loops when the local size is (1, N).

  - cases: "pyfai/peaks::tiled-window[*]"
    when: *pocl
    seen: "6.0"
    fixed: "7.1"
    xfail: crash
    stage: launch
    message: \(window_peaks\)
    log: Instruction Combining did not reach a fixpoint
    reason: PoCL runs LLVM's instruction combiner with a check that aborts on this kernel.

  - cases: "pyfai/sort::mean-by-calls[*]"
    when: {platform: rusticl, device: llvmpipe}
    seen: ["25.0", "26.2"]
    xfail: crash
    stage: launch
    message: SIGSEGV in stage launch \(plain_mean\)
    reason: llvmpipe crashes at the launch of this kernel, and does not once its functions are always_inline.

  - cases:
      - "pyfai/peaks::rings[*,size=large]"
      - "pyfai/peaks::centroids[size=large]"
      - "pyfai/robust::clip[size=large]"
      - "pyfai/robust::clip-nothing[*]"
      - "pyfai/robust::error-model[*,size=large]"
      - "pyfai/robust::error-model[*,cycles=0,size=small]"
    when: {platform: rusticl, device: llvmpipe}
    seen: "26.2"
    xfail: crash
    stage: launch
    message: SIGSEGV in stage launch \(sigma_clip\)
    reason: >-
      llvmpipe's own code for the sigma clip crashes on large frames, and with no round to run. The kernel is clean
      under Oclgrind in both cases, and right on Mesa 25.0, PoCL and Intel's runtime.

  - cases: "pyfai/collective::branched-comb-sort[*]"
    when: {platform: Portable Computing Language, type: cpu}
    seen: "5.0"
    fixed: "6.0"
    xfail: crash
    strict: false
    stage: launch
    message: SIG(SEGV|ABRT)
    reason: PoCL crashes while it splits this kernel at its barriers.
