# Faults of GPU compilers, as `--compile-only` shows them with no GPU.
version: 1
rules:
  # ROCm
  - cases: "stack/compiler::standard-options[set=uniform-groups]"
    <<: &refused-option
      when: {platform: AMD Accelerated, target: "gfx*"}
      seen: ["3590.0", "3649.0"]
      xfail: build-error
      message: CL_INVALID_COMPILER_OPTIONS
    reason: ROCm refuses -cl-uniform-work-group-size, an option of OpenCL 2.0.

  - cases: "stack/compiler::standard-options[set=no-forward-progress]"
    <<: *refused-option
    reason: ROCm refuses -cl-no-subgroup-ifp, an option of OpenCL 2.1, which its offline devices claim.

  # Mesa's radeonsi. Both faults are in the back end of LLVM, whose version is in the device's name.
  - cases: ["stack/compiler::integer-operators[T=short]", "stack/compiler::integer-operators[T=ushort]"]
    when: &navi21 {platform: rusticl, device: "navi21, LLVM 19."}
    seen: "25.0"
    xfail: crash
    stage: build
    log: "LLVM ERROR: Cannot select: .* i32 = zero_extend"
    reason: LLVM 19 finds no Radeon instruction to widen a 16-bit integer, and aborts.

  - cases: ["stack/compiler::packed-structs", "pyopencl/clmath::integer[T=short]", "pyopencl/clmath::integer[T=ushort]"]
    when: {<<: *navi21, driver: "25.0"}
    skip: true
    reason: LLVM 19 spins on some kernels with 16-bit integers for a Radeon, and gives no answer within two minutes.
