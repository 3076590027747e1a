# Faults of the simulator Oclgrind.
version: 1
rules:
  - cases: &user-events
      - "stack/runtime::held-*"
      - "stack/runtime::long-wait-list"
      - "stack/runtime::in-order[*]"
      - "pyopencl/wrapper::wait-list[*]"
      - "pyopencl/wrapper::across-queues[*]"
      - "pyopencl/wrapper::marker-and-barrier[*]"
      - "pyopencl/wrapper::empty-range[*]"
      - "pyopencl/wrapper::callback"
    when: {platform: Oclgrind, driver: "<= 21.10"}
    skip: true
    reason: &flush Oclgrind runs a queue inside clFlush, which never returns while a command waits for a user event.

  # A later version is tried.
  - cases: *user-events
    <<: &seen {when: {platform: Oclgrind}, seen: "21.10"}
    xfail: timeout
    stage: launch
    reason: *flush

  - cases: "pyopencl/wrapper::one-program-four-threads"
    <<: *seen
    xfail: crash
    strict: false
    log: Assertion `m_kernelInvocation == NULL' failed
    reason: Oclgrind aborts when two threads happen to run kernels in one context at the same moment.

  - cases: ["pyopencl/wrapper::two-contexts-two-threads", "pyopencl/wrapper::one-program-four-threads"]
    <<: *seen
    xfail: crash
    strict: false
    stage: launch
    message: SIGSEGV
    reason: >-
      Oclgrind keeps the commands of all queues in tables with no lock (src/runtime/async_queue.cpp), and can crash when
      two threads enqueue at the same moment.

  - cases: "stack::no-macro-without-claim[name=cl_khr_fp16]"
    <<: &fails {<<: *seen, xfail: fail}
    got: 1
    reason: Oclgrind's compiler defines cl_khr_fp16, which its device does not claim.

  - cases: "stack/runtime::fourth-dimension"
    <<: *fails
    step: check z
    at-most: {elements: 3}
    got: 0
    reason: Past the last dimension, get_global_size, get_local_size and get_num_groups are 0. The specification has them 1.
    bug: https://github.com/jrprice/Oclgrind/commit/4f338590

  - cases: "stack/compiler::options"
    <<: *fails
    round: {options: "*-cl-fast-relaxed-math*"}
    at-most: {elements: 1}
    got: 0
    reason: -cl-fast-relaxed-math does not define __FAST_RELAXED_MATH__.

  - cases: "stack/compiler::options"
    <<: *fails
    round: {options: "-cl-single-precision-constant*"}
    got: 8
    reason: -cl-single-precision-constant leaves a constant a double.

  - cases: "stack/compiler::refused-programs"
    <<: *fails
    step: build warned
    message: a build that has to fail succeeded
    reason: -Werror leaves a warning a warning.

  - cases: "stack/compiler::saturate-nan[*]"
    <<: *fails
    at-most: {elements: 40}
    got: [-128, -32768, -2147483648, -9223372036854775808]
    reason: A saturating conversion of NaN to a signed type gives the type's least value, not 0.

  - cases: ["stack/compiler::convert-from-float[*]", "pyopencl/clmath::convert-from-real[how=in_range,*]"]
    <<: *fails
    round: {rounding: [rtp, rtn], D: [char, short, int, long]}
    at-most: {fraction: 0.55, error: 1}
    reason: Without saturation, convert_int_rtp, convert_int_rtn and their like round a negative number the wrong way.

  - cases: ["stack/compiler::casts[T=float]", "pyopencl/clmath::convert-to-real[T=float]"]
    <<: *fails
    at-most: {fraction: 0.04, ulp: 1}
    reason: A conversion from a 64-bit integer to float rounds twice.

  - cases: "stack/compiler::integer-operators[*]"
    <<: *fails
    round: {value: ["minimum(x, y[one])", "maximum(x, y[one])", "clip(x, *[one]*"], lanes: [2, 3, 4, 8, 16]}
    at-most: {fraction: 0.93}
    reason: min, max and clamp are wrong for a vector and a scalar.

  - cases: "stack/compiler::real-operators[*]"
    <<: *fails
    round: {value: "ldexp(w, k[one])", lanes: [2, 3, 4, 8, 16]}
    at-most: {fraction: 0.93}
    reason: ldexp is wrong for a vector and a scalar exponent.

  - cases: "pyopencl/clmath::integer[T=long]"
    <<: *fails
    round: {value: ["add_sat(*", "sub_sat(*"]}
    at-most: {elements: 3}
    got: [0, -9223372036854775808]
    reason: add_sat and sub_sat of long miss an overflow where an operand is LONG_MIN.

  - cases: "pyopencl/clmath::integer[T=long]"
    <<: *fails
    round: {value: "mad_sat(*"}
    at-most: {fraction: 0.4}
    reason: mad_sat of long saturates where it should not, and at the wrong end.

  - cases: "pyopencl/clmath::real[family=order,T=double,*]"
    <<: *fails
    strict: false
    label: clamp
    at-most: {elements: 6}
    got: nan
    reason: clamp(x, NAN, NAN) is NaN, where the specification's formula gives x. Not every seed has two NaN limits.

  - cases: "pyopencl/clmath::real[family=order,T=float,*]"
    <<: *fails
    round: {slot: 5}
    at-most: {fraction: 0.05}
    got: [12, 28]
    reason: isnormal is true for a subnormal float.

  - cases: ["pyopencl/clmath::real[family=parts,*]", "pyopencl/clmath::zero-signs[*]"]
    <<: *fails
    round: {value: "fract(*"}
    at-most: {fraction: 0.3}
    got: [0, 0.99999994, 0.9999999999999999]
    reason: fract of an infinity is just under 1, and fract(-0) is +0. The specification has a zero of the argument's sign.

  - cases: "pyopencl/clmath::zero-signs[*]"
    <<: *fails
    round: {value: "sign(*"}
    at-most: {elements: 14, ulp: 0}
    reason: sign gives a zero of the wrong sign.

  - cases: "pyopencl/clmath::real[family=remainders,*]"
    <<: *fails
    label: remquo
    round: {slot: 3, counts: "*"}
    at-most: {fraction: 0.4}
    reason: Where remquo gives NaN, its quotient is not 0.

  - cases: "pyopencl/clmath::real[family=arithmetic,T=double,*]"
    <<: *fails
    label: cbrt
    at-most: {fraction: 0.02, ulp: 4}
    reason: cbrt of a double exceeds its limit of 2 ULP (2.46 ULP at -7.69).

  - cases: ["pyopencl/clmath::real[family=half-turns,*]", "pyopencl/clmath::zero-signs[*]"]
    <<: *fails
    round: &half-turns {value: ["sinpi(*", "cospi(*", "tanpi(*"]}
    at-most: {error: 1.0e-13}
    reason: sinpi, cospi and tanpi miss their zeros. sinpi(-10) is 1.2e-15.

  - cases: "pyopencl/clmath::real[family=half-turns,*]"
    <<: *fails
    round: *half-turns
    at-most: {fraction: 0.7}
    reason: sinpi, cospi and tanpi lose accuracy as their argument grows, and tanpi misses its poles.

  - cases: "pyopencl/wrapper::image-from-padded-rows[*]"
    <<: *fails
    step: check picture
    at-most: {fraction: 0.94}
    reason: Oclgrind ignores the pitches of the host memory that an image is made from, so only the first row is right.

  - cases: "pyopencl/wrapper::image-and-sampler-info"
    <<: *fails
    message: ^pitch = 0$
    reason: Oclgrind gives a row pitch of 0 for an image that was made without one.

  - cases: "pyopencl/wrapper::profiling-not-asked-for"
    <<: *fails
    message: CL_PROFILING_INFO_NOT_AVAILABLE succeeded
    reason: Oclgrind gives times for a command whose queue was made without profiling.
