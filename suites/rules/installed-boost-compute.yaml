# A CTest test here is a whole program, so each rule also gives the number of failures that it has in Boost 1.74.
version: 1
rules:
  # These tests take features of OpenCL 2 for granted, which a device of OpenCL 3.0 need not have.
  - cases: "installed/boost-compute::tests/core.device"
    <<: &old-pocl {when: &pocl {platform: Portable Computing Language, type: cpu}, seen: "3.1", fixed: "7.1", xfail: fail}
    log: &no-timer '(?s)get_host_timer.*\* 7 failures'
    reason: &needs-timer The test needs a host timer and sub-groups, which the device lacks.
  - cases: "installed/boost-compute::tests/core.device"
    <<: &rusticl {when: {platform: rusticl}, seen: "22.3", xfail: fail}
    log: *no-timer
    reason: *needs-timer

  - cases: "installed/boost-compute::tests/core.kernel"
    <<: *old-pocl
    log: &no-sub-groups '(?s)get_sub_group_info_core.*\* 2 failures'
    reason: &needs-sub-groups The test needs sub-groups, which the device lacks.
  - cases: "installed/boost-compute::tests/core.kernel"
    <<: *rusticl
    log: *no-sub-groups
    reason: *needs-sub-groups

  - cases: "installed/boost-compute::tests/core.program"
    <<: *old-pocl
    log: '(?s)create_with_il.*\* 9 failures'
    reason: &needs-spirv The test needs SPIR-V, which this build of the driver does not take.
  - cases: "installed/boost-compute::tests/core.program"
    <<: *rusticl
    log: '(?s)create_with_il.*\* 10 failures'
    reason: *needs-spirv

  - cases: "installed/boost-compute::tests/core.pipe"
    when: *pocl
    seen: ["3.1", "7.1"]
    xfail: fail
    log: &no-pipes '(?s)create_pipe.*\* 1 failure'
    reason: &needs-pipes The test needs pipes, which the device lacks.
  - cases: "installed/boost-compute::tests/core.pipe"
    <<: *rusticl
    log: *no-pipes
    reason: *needs-pipes

  - cases: "installed/boost-compute::tests/algorithm.fill"
    <<: *rusticl
    log: '(?s)svm_alloc.*\* 1 failure'
    reason: &needs-svm The test needs shared virtual memory, which the device lacks.
  - cases: "installed/boost-compute::tests/algorithm.copy"
    <<: *rusticl
    log: '(?s)svm_alloc.*\* 2 failures'
    reason: *needs-svm
  - cases: "installed/boost-compute::tests/memory.svm_ptr"
    <<: *rusticl
    log: '(?s)svm_alloc.*\* 4 failures'
    reason: *needs-svm
  - cases: "installed/boost-compute::tests/algorithm.copy_type_mismatch"
    when: {platform: rusticl, driver: "22.3"}
    skip: true
    reason: The test needs shared virtual memory, which the device lacks, and then hangs as it exits.

  # Other faults
  - cases: "installed/boost-compute::tests/image.image2d"
    <<: *rusticl
    log: '(?s)row_pitch == .*\* 4 failures'
    reason: A 2D image has a depth and a slice pitch that are not 0, and the test takes a mapped image's rows to be packed.

  # These are not clean under Oclgrind, or no two other drivers pass them, so they stay red.
  - cases: "installed/boost-compute::tests/core.command_queue"
    hint: fail
    log: Device side queue is unimplemented|default_device_queue
    reason: The test needs queues on the device, which a device of OpenCL 3.0 need not have.
  - cases: "installed/boost-compute::tests/algorithm.reduce"
    hint: fail
    log: '(?s)buffer_reference_count_test.*\* 1 failure'
    reason: A buffer's reference count is still raised after the reduction that used it.
  - cases: "installed/boost-compute::tests/algorithm.remove"
    hint: crash
    log: No errors detected
    reason: The test does not wait for its last kernel, and the process can crash if it exits while the driver compiles that.
