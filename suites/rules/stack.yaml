version: 1
rules:
  - cases: "stack::no-macro-without-claim[name=cl_khr_fp16]"
    when: &oclgrind {platform: Oclgrind, driver: "21.10"}
    xfail: fail
    reason: Oclgrind's compiler defines cl_khr_fp16, which its device does not claim.

  # PoCL
  - cases: "stack/runtime::fourth-dimension"
    when:
      - &old-pocl {platform: Portable Computing Language, type: cpu, driver: ">= 3.1, <= 6.0"}
      - *oclgrind
    xfail: fail
    log: wrong values in z
    reason: Past the last dimension, get_global_size, get_local_size and get_num_groups are 0. The specification has them 1.

  - cases: "stack/runtime::sub-buffer-commands[command=copy-rect]"
    when: *old-pocl
    xfail: crash
    stage: launch
    reason: A rectangular copy between two sub-buffers of one parent crashes.

  - cases: "stack/compiler::work-group-functions"
    when: &pocl-6 {platform: Portable Computing Language, type: cpu, driver: "6.0"}
    xfail: crash
    log: "undefined symbol: __pocl_work_group_alloca"
    reason: With a local size of 1, the work-group functions need a symbol that is not there.

  - cases: "stack/runtime::dimension-in-loop"
    when: *pocl-6
    xfail: crash
    log: "undefined symbol: _num_groups_"
    reason: A kernel that calls work-item functions in a loop over the dimensions needs a symbol that is not there.

  - cases: ["stack/runtime::dimension-in-loop", "pyopencl/wrapper::geometry"]
    when: {platform: Portable Computing Language, type: cpu, driver: "7.1"}
    xfail: fail
    log: wrong values in (z|visits)
    reason: A kernel that calls work-item functions in a loop over the dimensions, counting up, writes nothing.

  # conda-forge's build of 7.1 has it right.
  - cases: "stack/runtime::far-offset"
    when: {platform: Portable Computing Language, type: cpu, driver: 7.1+debian}
    xfail: fail
    log: start=4294967301
    reason: get_global_offset is cut to 32 bits.

  # rusticl
  - cases: "stack/compiler::exact-algebra[T=float]"
    when: {platform: rusticl, device: llvmpipe, driver: ">= 22.3, <= 25.0"}
    xfail: fail
    log: wrong values in z
    reason: Mesa optimises as with fast math, though no option asks for it. 0 - x is -0 for 0, and x - x is 0 for NaN.

  - cases: "stack/compiler::one-letter-macro"
    when: {platform: rusticl, driver: ">= 22.3, <= 26.2"}
    xfail: crash
    log: range end index 2 out of range
    reason: rusticl panics on a word of one letter in the build options, as in -D A.

  - cases: "stack/runtime::many-arguments"
    when: &rusticl-22 {platform: rusticl, device: llvmpipe, driver: "22.3"}
    xfail: crash
    log: Treating load_kernel_arg in control flow as uniform
    reason: llvmpipe crashes on a kernel that loops over an array in a struct argument.

  - cases: "stack/runtime::padded-argument"
    when: *rusticl-22
    xfail: fail
    log: CL_INVALID_ARG_SIZE
    reason: rusticl refuses the size of a struct argument that ends in padding.

  - cases: "stack/runtime::profiling-clock"
    when: *rusticl-22
    xfail: fail
    log: ^ended = 3$
    reason: rusticl gives the times 0, 1, 2 and 3 for every command.

  - cases: "stack/compiler::saturate-nan[*]"
    when: [*rusticl-22, *oclgrind, &nvidia {platform: NVIDIA CUDA, driver: "580"}]
    xfail: fail
    log: wrong values in z
    reason: A saturating conversion of NaN gives the type's least value, not 0, for some signed types.

  - cases: "stack/compiler::halves[T=float]"
    when: &rusticl-26 {platform: rusticl, device: llvmpipe, driver: "26.2"}
    xfail: fail
    log: wrong values in z
    reason: A float that is stored as a half and loaded again in one kernel comes back unrounded.

  - cases: "stack/runtime::sub-buffer-commands[command=copy-rect]"
    when: *rusticl-26
    xfail: fail
    log: wrong values in whole
    reason: A rectangular copy between two sub-buffers of one parent changes the wrong elements.

  # NVIDIA
  - cases: "stack/runtime::far-offset"
    when: *nvidia
    xfail: fail
    log: start=4294967301
    reason: A global offset is cut to 32 bits, on a device with 64 address bits.

  - cases: "stack/runtime::layers-clamped[*]"
    when: *nvidia
    xfail: fail
    log: wrong values in z
    reason: With CLK_ADDRESS_CLAMP, a layer past an array's last reads as the border, not as the last layer.

  - cases: "stack/runtime::failed-event"
    when: *nvidia
    xfail: fail
    log: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST succeeded
    reason: clWaitForEvents reports success for a user event that ended in an error.

  # Intel
  - cases: "stack/compiler::saturate-nan[T=float]"
    when: &intel {platform: Intel, type: cpu, driver: "2026.22"}
    xfail: fail
    log: wrong values in z
    reason: A saturating conversion of a float vector to uint gives 2^31, not 0, for NaN.

  - cases: ["stack/compiler::lanes[lane=ulong]", "stack/compiler::lanes[lane=double]"]
    when: *intel
    xfail: fail
    log: from=4, to=4
    reason: shuffle of four 64-bit lanes picks the wrong ones.

  - cases: "stack/compiler::fast-geometry"
    when: *intel
    xfail: fail
    log: wrong values in z
    reason: Normalising a vector of zeros gives NaN, where the specification has that vector.

  # Oclgrind
  - cases: ["stack/runtime::held-*", "stack/runtime::long-wait-list", "stack/runtime::in-order[*]"]
    when: *oclgrind
    skip: true
    reason: Oclgrind runs a queue inside clFlush, which never returns while a command waits for a user event.

  - cases: "stack/compiler::convert-from-float[*]"
    when: *oclgrind
    xfail: fail
    log: row=14, D=int, rounding=rtp
    reason: convert_int_rtp without saturation rounds a negative number down.

  - cases: "stack/compiler::casts[T=float]"
    when: *oclgrind
    xfail: fail
    log: wrong values in reals
    reason: A cast from a 64-bit integer to float rounds twice.

  - cases: "stack/compiler::integer-operators[*]"
    when: *oclgrind
    xfail: fail
    log: slot=16, .*lanes=2
    reason: min is wrong for a vector and a scalar.

  - cases: "stack/compiler::real-operators[*]"
    when: *oclgrind
    xfail: fail
    log: slot=14, .*lanes=2
    reason: ldexp is wrong for a vector and a scalar exponent.

  - cases: "stack/compiler::options"
    when: *oclgrind
    xfail: fail
    log: options=-DA=1 -cl-fast-relaxed-math
    reason: -cl-fast-relaxed-math does not define __FAST_RELAXED_MATH__.

  - cases: "stack/compiler::refused-programs"
    when: *oclgrind
    xfail: fail
    log: a build that has to fail succeeded
    reason: -Werror leaves a warning a warning.
