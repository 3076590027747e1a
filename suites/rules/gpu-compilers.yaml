# Faults of GPU compilers, as `--compile-only` shows them with no GPU.
version: 1
rules:
  # ROCm
  - cases: "stack/compiler::standard-options[set=uniform-groups]"
    <<: &refused-option
      when: {platform: AMD Accelerated, target: "gfx*"}
      seen: "3649.0"
      xfail: build-error
      message: CL_INVALID_COMPILER_OPTIONS
    reason: ROCm refuses -cl-uniform-work-group-size, an option of OpenCL 2.0.

  - cases: "stack/compiler::standard-options[set=no-forward-progress]"
    <<: *refused-option
    reason: ROCm refuses -cl-no-subgroup-ifp, an option of OpenCL 2.1, which its offline devices claim.
