# Faults of PoCL's CPU device.
version: 1
rules:
  - cases: "pyopencl/clmath::real[family=circular,T=float,*]"
    <<: &every-version
      when: &cpu {platform: Portable Computing Language, type: cpu}
      seen: ["3.1", "5.0", "6.0", "7.1"]
    xfail: fail
    label: [sin, cos, tan, sincos]
    round: {counts: "[2, *"}
    at-most: {fraction: 0.15, error: 0.02}
    reason: >-
      sin, cos, tan and sincos of a float vector are wrong in its small lanes when another lane is very large:
      sin(2.2e-8) gives 0.011.

  - cases: "pyopencl/clmath::real[family=parts,*]"
    <<: *every-version
    xfail: fail
    strict: false
    label: ldexp
    round: {counts: "[2, *"}
    at-most: {fraction: 0.005, ulp: 1}
    reason: ldexp of a vector is not correctly rounded for a few subnormal results. Not every seed has one.
    bug: https://github.com/pocl/pocl/commit/401c005d

  - cases: "pyopencl/clmath::zero-signs[*]"
    <<: *every-version
    xfail: fail
    round: {value: ["sinpi(*", "cospi(*", "tanpi(*", "atanpi(*", "fract(*"]}
    at-most: {fraction: 0.5, ulp: 0}
    reason: sinpi, cospi, tanpi, atanpi and fract give the wrong zero. cospi(0.5) is -0, where the specification has +0.

  - cases: "pyopencl/wrapper::device-enqueue-info"
    <<: *every-version
    xfail: fail
    step: info CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES
    message: ill-formed answer of 4 bytes
    reason: The driver answers CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES with 32 bits. It is a bit field, which has 64.

  # These two are not strict, since a variant can keep PoCL from using AVX-512.
  - cases: "pyopencl/clmath::real[family=parts,T=double,*]"
    <<: &avx512
      when: {<<: *cpu, cpu-flag: avx512f}
      seen: ["3.1", "5.0", "6.0"]
      fixed: "7.1"
      xfail: fail
      strict: false
      round: {lanes: [8, 16]}
    label: frexp
    at-most: {fraction: 0.05}
    reason: With AVX-512, frexp of a double8 gives the exponent -1022 for 0, and wrong ones for subnormal numbers.
    bug: https://github.com/pocl/pocl/commit/95c0f07a

  - cases: "pyopencl/clmath::real[family=power,T=double,widths=wide]"
    <<: *avx512
    label: [pow, pown, powr, rootn]
    at-most: {fraction: 0.02}
    reason: With AVX-512, pow, pown, powr and rootn of a double8 are wrong near the ends of the range, and miss an overflow.
    bug: https://github.com/pocl/pocl/commit/95c0f07a

  - cases: "pyopencl/clmath::real[family=remainders,T=double,widths=wide]"
    when: {<<: *cpu, cpu-flag: avx512f, driver: "< 7.1"}
    skip: true
    reason: With AVX-512, fmod of a double8 gives no answer within a minute.
    bug: https://github.com/pocl/pocl/commit/95c0f07a

  - cases: "stack/runtime::fourth-dimension"
    <<: &before-7
      when: *cpu
      seen: ["3.1", "5.0", "6.0"]
      fixed: "7.1"
    xfail: fail
    step: check z
    at-most: {elements: 3}
    got: 0
    reason: Past the last dimension, get_global_size, get_local_size and get_num_groups are 0. The specification has them 1.
    bug: https://github.com/pocl/pocl/commit/6d2915d0

  - cases: "stack/runtime::sub-buffer-commands[command=copy-rect]"
    <<: *before-7
    xfail: crash
    stage: launch
    message: SIGSEGV
    reason: A rectangular copy between two sub-buffers of one parent crashes.

  - cases: "stack/compiler::work-group-functions"
    <<: &only-6 {when: *cpu, seen: "6.0", fixed: "7.1"}
    xfail: crash
    round: {wg: 1}
    log: "undefined symbol: __pocl_work_group_alloca"
    reason: With a local size of 1, the work-group functions need a symbol that is not there.

  - cases: "stack/compiler::work-group-functions"
    <<: *only-6
    xfail: fail
    at-most: {fraction: 0.125}
    got: 0
    reason: work_group_all is false though every work-item's predicate is true.
    bug: https://github.com/pocl/pocl/commit/672c0744

  - cases: "stack/runtime::dimension-in-loop"
    <<: *only-6
    xfail: crash
    log: "undefined symbol: _num_groups_"
    reason: A kernel that calls work-item functions in a loop over the dimensions needs a symbol that is not there, and the process aborts.

  - cases: "pyopencl/wrapper::device-address"
    <<: *only-6
    xfail: fail
    message: clCreateBufferWithProperties failed with CL_INVALID_PROPERTY
    reason: PoCL 6 lists draft 0.1.0 of cl_ext_buffer_device_address, and refuses the property of the released extension.

  # The fault of PoCL 6 above. With POCL_DEBUG=err, the log names _num_groups_z or _group_id_z.
  - cases: ["stack/runtime::dimension-in-loop", "pyopencl/wrapper::geometry"]
    when: *cpu
    seen: "7.1"
    xfail: fail
    stage: launch
    message: its event ended with the error -1
    reason: A kernel that calls work-item functions in a loop over the dimensions needs a symbol that is not there, and never runs.

  # The fault is in PoCL's source, and no patch of Debian's plays a part. PoCL tells LLVM that the offset of a small
  # grid is small. Debian's LLVM 21 acts on that, and conda-forge's LLVM 19 does not.
  - cases: "stack/runtime::far-offset"
    when: {<<: *cpu, architecture: ["!ppc64el", "!riscv64", "!s390x"]}
    seen: 7.1+debian
    xfail: fail
    round: {start: 4294967301}
    got: 5
    reason: get_global_offset is cut to 32 bits.
