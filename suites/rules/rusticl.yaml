# Faults of Mesa's rusticl, and of its CPU device llvmpipe.
version: 1
rules:
  - cases: "stack/compiler::one-letter-macro"
    when: &rusticl {platform: rusticl}
    seen: &every-version ["22.3", "25.0", "26.2"]
    xfail: crash
    stage: build
    log: range end index 2 out of range
    reason: rusticl panics on a word of one letter in the build options, as in -D A.

  - cases: "pyopencl/clmath::integer[T=long]"
    <<: &llvmpipe-maths
      when: &llvmpipe {platform: rusticl, device: llvmpipe}
      seen: *every-version
      xfail: fail
    round: {value: "mad_sat(*"}
    at-most: {fraction: 0.05}
    reason: mad_sat of long saturates where it should not, and at the wrong end.

  - cases: "pyopencl/clmath::real[family=power,T=float,*]"
    <<: *llvmpipe-maths
    strict: false
    label: rootn
    at-most: {elements: 6}
    got: [0, -0.0]
    reason: rootn gives 0 for some results just above the least normal float, such as 2.2e-38. Not every seed has one.

  - cases: &special "pyopencl/clmath::real[family=special,T=float,*]"
    <<: *llvmpipe-maths
    seen: &debian-12-and-13 ["22.3", "25.0"]
    strict: false
    label: erfc
    at-most: {elements: 6, ulp: 80}
    reason: erfc exceeds its limit of 16 ULP for a few large arguments (57 ULP at 8). Not every seed has one.

  - cases: *special
    <<: *llvmpipe-maths
    label: tgamma
    at-most: {fraction: 0.1, ulp: 40}
    reason: tgamma exceeds its limit of 16 ULP for ordinary arguments (20 ULP at 8.9).

  - cases: *special
    <<: *llvmpipe-maths
    label: tgamma
    round: {counts: "*"}
    at-most: {fraction: 0.25}
    reason: tgamma is wrong for a fifth of the arguments drawn from the whole range of floats, and gives inf for -inf.

  - cases: "pyopencl/clmath::zero-signs[T=float]"
    <<: *llvmpipe-maths
    seen: *debian-12-and-13
    round: {value: ["sinpi(*", "cospi(*", "tanpi(*", "fract(*", "sign(*"]}
    at-most: {fraction: 0.5, ulp: 0}
    reason: sinpi, cospi, tanpi, fract and sign give the wrong zero. cospi(0.5) is -0, where the specification has +0.

  - cases: "pyopencl/clmath::zero-signs[T=float]"
    <<: *llvmpipe-maths
    seen: *debian-12-and-13
    round: {value: "fma(*"}
    at-most: {elements: 12, ulp: 0}
    reason: fma(-0, 0, 0) is -0, where IEEE 754 has +0.

  - cases: "pyopencl/wrapper::unused-image-dimensions[query=DEPTH]"
    <<: &unused-dimension {when: *rusticl, seen: *every-version, xfail: fail}
    message: ^CL_IMAGE_DEPTH is 1, not 0
    reason: rusticl reports a depth for a 2D image. The specification has it 0.

  - cases: "pyopencl/wrapper::unused-image-dimensions[query=ARRAY_SIZE]"
    <<: *unused-dimension
    message: ^CL_IMAGE_ARRAY_SIZE is 1, not 0
    reason: rusticl reports an array size for a 2D image. The specification has it 0.

  - cases: "pyopencl/wrapper::unused-image-dimensions[query=SLICE_PITCH]"
    <<: &before-26 {when: *rusticl, seen: ["22.3", "25.0"], fixed: "26.2", xfail: fail}
    message: ^CL_IMAGE_SLICE_PITCH is \d+, not 0
    reason: rusticl reports a slice pitch for a 2D image. The specification has it 0.

  - cases: "pyopencl/wrapper::profiling-not-asked-for"
    <<: *before-26
    message: CL_PROFILING_INFO_NOT_AVAILABLE succeeded
    reason: rusticl gives times for a command whose queue was made without profiling.

  - cases: "stack/compiler::exact-algebra[T=float]"
    <<: *before-26
    when: *llvmpipe
    at-most: {fraction: 0.04}
    got: [0, -0.0]
    reason: Mesa optimises as with fast math, though no option asks for it. 0 - x is -0 for 0, and x - x is 0 for NaN.

  - cases: "stack/runtime::many-arguments"
    <<: &only-22 {when: *rusticl, seen: "22.3", fixed: "25.0"}
    when: *llvmpipe
    xfail: crash
    log: Treating load_kernel_arg in control flow as uniform
    reason: llvmpipe crashes on a kernel that loops over an array in a struct argument.

  - cases: "stack/compiler::saturate-nan[T=float]"
    <<: *only-22
    when: *llvmpipe
    xfail: fail
    at-most: {elements: 60}
    reason: A saturating conversion of NaN gives one of the type's limits, not 0, for some types.

  - cases: "stack/runtime::padded-argument"
    <<: *only-22
    xfail: fail
    message: clSetKernelArg failed with CL_INVALID_ARG_SIZE
    reason: rusticl refuses the size of a struct argument that ends in padding.
    bug: https://docs.mesa3d.org/relnotes/23.1.3.html

  - cases: "pyopencl/array::struct-parameter-is-a-copy"
    <<: *only-22
    xfail: fail
    step: [check z.low, check z.high]
    at-most: {fraction: 0.65}
    reason: A struct passed to a function by value is not copied, so the function's changes reach the caller.
    bug: https://docs.mesa3d.org/relnotes/24.1.5.html

  - cases: ["stack/runtime::profiling-clock", "pyopencl/wrapper::profiling"]
    <<: *only-22
    xfail: fail
    step: assert
    message: ^started = 2$
    reason: rusticl gives the times 0, 1, 2 and 3 for every command.
    bug: https://docs.mesa3d.org/relnotes/23.3.0.html

  - cases: "pyopencl/wrapper::devices-by-type[type=DEFAULT]"
    <<: *only-22
    xfail: fail
    message: '^found = \[\]'
    reason: rusticl has no default device where its only one is llvmpipe.
    bug: https://docs.mesa3d.org/relnotes/25.0.0.html

  - cases: ["pyopencl/wrapper::blocks[call=map]", "pyopencl/wrapper::blocks[call=read]"]
    <<: *only-22
    flaky: fail
    retries: 4
    message: CL_EVENT_COMMAND_EXECUTION_STATUS is [23], not 0
    reason: Now and then a blocking map or read returns before the event of an earlier kernel in its queue says complete.

  - <<: &stray-copy
      cases: "pyopencl/wrapper::image-region[*,command=to-buffer]"
      when: *rusticl
      seen: "25.0"
      fixed: "26.2"
      reason: A copy from part of an image to a buffer writes to the wrong places, and can damage the heap.
    xfail: fail
    step: check flat
    # All that are copied. The check is reached only where the damage does not end the process first.
    at-most: {elements: 420}
  - <<: *stray-copy
    xfail: crash
    stage: [launch, check, teardown]
    message: SIG(SEGV|ABRT)

  - cases: "stack/compiler::halves[T=float]"
    <<: &since-26 {when: *llvmpipe, seen: "26.2"}
    xfail: fail
    step: check z
    at-most: {fraction: 0.1, ulp: 4096}
    reason: A float that is stored as a half and loaded again in one kernel comes back unrounded.

  - cases: "stack/runtime::sub-buffer-commands[command=copy-rect]"
    <<: *since-26
    xfail: fail
    step: check whole
    at-most: {elements: 24}
    reason: A rectangular copy between two sub-buffers of one parent changes the wrong elements.

  - cases: "pyopencl/wrapper::null-argument"
    <<: *since-26
    xfail: crash
    stage: launch
    strict: false
    message: SIGSEGV
    reason: "llvmpipe reads through a NULL argument in `x ? *x : -1`, unless it uses AVX-512."
