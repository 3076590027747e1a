version: 1
rules:
  # PoCL
  - cases: "installed/piglit::host[program=cl-custom-use-sub-buffer-in-kernel]"
    when: &pocl {platform: Portable Computing Language, type: cpu}
    seen: ["3.1", "7.1"]
    xfail: fail
    log: clCreateSubBuffer\(\) failed
    reason: PoCL refuses the test's sub-buffer, which rusticl and Oclgrind accept. piglit's own profile leaves this test out.
  - cases: "installed/piglit::host[program=cl-api-create-command-queue]"
    when: *pocl
    seen: "3.1"
    fixed: "7.1"
    xfail: fail
    log: Device side queue is unimplemented
    reason: The test asks for a queue on the device, and PoCL ends the process where it should give an error.
  - cases: "installed/piglit::host[program=cl-api-get-kernel-info]"
    when: *pocl
    seen: ["3.1", "7.1"]
    xfail: fail
    log: 'CL_KERNEL_ATTRIBUTES: failed, expected and actual size differ\. Expect 28, got 48'
    reason: CL_KERNEL_ATTRIBUTES is longer than the one attribute that the kernel declares.

  # rusticl
  - cases: "installed/piglit::host[program=cl-api-compile-program]"
    <<: &rusticl {when: {platform: rusticl}, seen: "22.3", xfail: fail}
    log: 'CL_COMPILE_PROGRAM_FAILURE\): Trigger CL_INVALID_COMPILER_OPTIONS'
    reason: clCompileProgram gives the wrong error for a bad option, and refuses an empty source.
  - cases: "installed/piglit::host[program=cl-api-link-program]"
    <<: *rusticl
    log: 'CL_SUCCESS 0\nExpected CL error: CL_INVALID_LINKER_OPTIONS'
    reason: clLinkProgram accepts a bad option, and a link that has to fail.
  - cases: "installed/piglit::build[file=fail/invalid-version-declaration.cl]"
    <<: *rusticl
    log: Program built when it should have failed
    reason: The driver accepts a version of OpenCL C that it must refuse.
  - cases: "installed/piglit::build[file=vector-data-types.cl]"
    <<: *rusticl
    log: use of undeclared identifier 'double2'
    reason: The test takes double for granted from OpenCL C 1.2 on, and this device does not claim it.
  - cases:
      - "installed/piglit::execute[file=calls-struct.cl]/regs struct"
      - "installed/piglit::execute[file=calls-struct.cl]/small struct in regs"
      - "installed/piglit::execute[file=calls-large-struct.cl]/byval struct"
    <<: *rusticl
    log: Expecting (14 .* got 114|86 .* got 134) \(
    reason: A kernel that passes a struct to a function by value gets a wrong result.
  - cases: "installed/piglit::execute[file=global-offset.cl]/3d, input dependent"
    <<: *rusticl
    log: Expecting 0 .* got 9 \(
    reason: A launch in three dimensions with a global offset gets a wrong result.
  - cases: "installed/piglit::generated[file=builtin/math/builtin-float-nextafter-1.0.generated.cl]/*"
    <<: *rusticl
    log: Expecting .*\(0x1\) .* got .*\(0x800000\)
    reason: nextafter steps from zero to the least normal number. The test expects a subnormal one, which this device does not claim.

  # No two other drivers pass these, so they stay red, with what is known of them.
  - cases: "installed/piglit::host[program=cl-api-get-command-queue-info]"
    hint: fail
    log: 'CL_INVALID_COMMAND_QUEUE\): Get size of CL_QUEUE_SIZE'
    reason: The test asks a host queue for CL_QUEUE_SIZE, which PoCL and rusticl both refuse.
  - cases: "installed/piglit::host[program=cl-api-get-device-info]"
    hint: fail
    log: should contains 'OpenCL 1\.1'
    reason: The test wants the version text of OpenCL 1.1 from a device of a later version.
  - cases: "installed/piglit::host[program=cl-api-get-extension-function-address-for-platform]"
    hint: fail
    log: return NULL if platform is not a valid platform
    reason: This test fails on PoCL, rusticl, Oclgrind and Intel's CPU runtime alike, so look at the loader before the driver.
  - cases: "installed/piglit::host[program=cl-api-create-program-with-binary]"
    hint: fail
    log: CL_INVALID_PROGRAM_EXECUTABLE|Failed to compile binary program
    reason: This test fails on PoCL, rusticl, Oclgrind and Intel's CPU runtime alike, so look at the test before the driver.
  - cases:
      - "installed/piglit::host[program=cl-api-build-program]"
      - "installed/piglit::host[program=cl-api-enqueue-fill-image]"
      - "installed/piglit::host[program=cl-api-get-kernel-arg-info]"
    hint: fail
    log: 'Expected CL error: (CL_INVALID_BUILD_OPTIONS|CL_INVALID_VALUE|CL_KERNEL_ARG_INFO_NOT_AVAILABLE)'
    reason: The test wants a certain error from a call. Of PoCL, rusticl 22.3, Oclgrind and Intel's CPU runtime, only PoCL passes it.
  - cases: ["installed/piglit::execute[file=bswap.cl]", "installed/piglit::execute[file=clz-optimizations.cl]"]
    hint: crash
    reason: The test's kernels go past the end of their buffers, as Oclgrind shows.
  - cases: "installed/piglit::execute[file=amdgcn-f32-inline-immediates.cl]/add integer 64"
    hint: fail
    log: \(0x0\) .* got .*\(0x40\)
    reason: The test expects a subnormal sum to become zero, which a device may do but need not.

  # A packaging fault.
  - cases: "installed/piglit::build[file=include-directories.cl]"
    hint: fail
    log: "'include_test\\.h' file not found"
    reason: Debian 12's piglit package lacks the header that this test includes.
