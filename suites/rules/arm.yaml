# Faults of PoCL on Arm. They were seen under qemu, with one model of CPU for each architecture, so none is strict.
version: 1
rules:
  - cases: "stack/compiler::aligned-arguments"
    <<: &wrong
      when: &pocl {platform: Portable Computing Language, type: cpu, architecture: [arm64, armhf]}
      seen: "6.0"
      strict: false
      xfail: fail
    step: check z
    got: [18003, 18004]
    reason: &unaligned A long16 in a struct has the alignment that the CPU's C gives it, where OpenCL C aligns it to its size.

  - cases: "stack/compiler::aligned-arguments"
    <<: *wrong
    message: '^it is not so that got\.z\[0\] % 128 == 0$'
    reason: *unaligned

  # The high half of any result may hold what was there before, so no bound fits.
  - cases: ["stack/compiler::sub-group-types", "stack/compiler::work-group-types"]
    <<: *wrong
    when: &armhf {<<: *pocl, architecture: armhf}
    step: check z
    round: {T: long}
    reason: The functions of sub-groups and work-groups are written in C, whose long has only 32 bits here.

  - cases: "pyopencl/clmath::convert-to-real[T=float]"
    <<: *wrong
    when: {<<: *pocl, architecture: arm64}
    round: {S: [long, ulong], rounding: rte}
    at-most: {fraction: 0.04, ulp: 1}
    reason: LLVM converts a vector of 64-bit integers to floats by way of doubles, and so rounds twice.

  # PoCL's build files say that its half precision is incomplete. Debian's build for x86 does not claim it.
  - cases:
      - "stack/compiler::half-builtins[family=classes]"
      - "stack/compiler::half-builtins[family=exponential]"
      - "stack/compiler::half-builtins[family=roots]"
      - "stack/compiler::half-builtins[family=angles]"
      - "stack/compiler::half-builtins[family=neighbours]"
      - "stack/compiler::half-builtins[family=parts]"
      - "stack/compiler::half-conversions"
      - "stack/compiler::half-images"
    when: *armhf
    seen: "6.0"
    strict: false
    xfail: build-error
    log: '^Cannot find symbol _Z\w+Dh\w* in kernel library$'
    reason: The device claims cl_khr_fp16, and lacks many of the built-in functions of a half.

  - cases: "stack/compiler::half-builtins[family=signs]"
    when: *armhf
    seen: "6.0"
    strict: false
    xfail: crash
    stage: launch
    log: "undefined symbol: _Z10_cl_select(Dh|Dv4_Dh)"
    reason: select of a half is missing, which PoCL notices only when it loads the kernel.
