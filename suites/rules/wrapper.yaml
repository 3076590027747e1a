version: 1
rules:
  - cases: "pyopencl/wrapper::device-enqueue-info"
    when:
      - {platform: Portable Computing Language, driver: ">= 3.1, <= 7.1"}
      - &nvidia {platform: NVIDIA CUDA, driver: "580"}
    xfail: fail
    log: ill-formed answer of 4 bytes
    reason: The driver answers CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES with 32 bits. It is a bit field, which has 64.

  - cases: ["pyopencl/wrapper::blocks[call=map]", "pyopencl/wrapper::blocks[call=read]"]
    when: &rusticl-22 {platform: rusticl, driver: "22.3"}
    xfail: fail
    log: CL_EVENT_COMMAND_EXECUTION_STATUS is [23], not 0
    strict: false
    reason: Now and then a blocking map or read returns before the event of an earlier kernel in its queue says complete.

  - cases: "pyopencl/wrapper::devices-by-type[type=DEFAULT]"
    when: *rusticl-22
    xfail: fail
    log: '^found = \[\]'
    reason: rusticl has no default device where its only one is llvmpipe.

  - cases: "pyopencl/wrapper::profiling"
    when: *rusticl-22
    xfail: fail
    log: ^ended = 3$
    reason: rusticl gives the times 0, 1, 2 and 3 for every command.

  - cases: "pyopencl/wrapper::unused-image-dimensions[*]"
    when: {platform: rusticl, driver: ">= 22.3, <= 25.0"}
    xfail: fail
    log: ^CL_IMAGE_\w+ is \d+, not 0
    reason: rusticl reports a depth, a slice pitch and an array size for a 2D image. The specification has them 0.

  - cases: ["pyopencl/wrapper::unused-image-dimensions[query=DEPTH]", "pyopencl/wrapper::unused-image-dimensions[query=ARRAY_SIZE]"]
    when: {platform: rusticl, driver: "26.2"}
    xfail: fail
    log: ^CL_IMAGE_\w+ is 1, not 0
    reason: rusticl reports a depth and an array size for a 2D image. The specification has them 0.

  - cases: "pyopencl/wrapper::null-argument"
    when: {platform: rusticl, device: llvmpipe, driver: "26.2"}
    xfail: crash
    stage: launch
    reason: "llvmpipe reads through a NULL argument in `x ? *x : -1`."

  - cases: "pyopencl/wrapper::profiling-not-asked-for"
    when: {platform: rusticl, driver: ">= 22.3, <= 25.0"}
    xfail: fail
    log: CL_PROFILING_INFO_NOT_AVAILABLE succeeded
    reason: rusticl gives times for a command whose queue was made without profiling.

  - cases: "pyopencl/wrapper::image-region[*,command=to-buffer]"
    when: {platform: rusticl, driver: "25.0"}
    xfail: [fail, crash]
    reason: A copy from part of an image to a buffer writes to the wrong places, and can damage the heap.

  - cases: "pyopencl/wrapper::device-address"
    when: {platform: Portable Computing Language, driver: "6.0"}
    xfail: fail
    log: clCreateBufferWithProperties failed with CL_INVALID_PROPERTY
    reason: PoCL 6 lists draft 0.1.0 of cl_ext_buffer_device_address, and refuses the property of the released extension.

  - cases: "pyopencl/wrapper::wait-list[command=migrate]"
    when: *nvidia
    xfail: crash
    stage: launch
    reason: The driver crashes on a migration that waits for user events.

  - cases: ["pyopencl/wrapper::wait-list[command=marker]", "pyopencl/wrapper::wait-list[command=barrier]"]
    when: *nvidia
    xfail: fail
    log: CL_EVENT_COMMAND_TYPE is 16387,
    reason: The event of a marker or barrier with a wait list has the type 0x4003, not that of a marker or barrier.

  - cases: "pyopencl/wrapper::user-event"
    when: *nvidia
    xfail: fail
    log: CL_INVALID_OPERATION succeeded
    reason: The driver lets the status of a user event be set twice.

  - cases: "pyopencl/wrapper::program-and-kernel-info"
    when: [*nvidia, &intel {platform: Intel, type: cpu, driver: "2026.22"}]
    xfail: fail
    log: clGetKernelArgInfo failed with CL_INVALID_VALUE
    reason: An argument index that is too large gets CL_INVALID_VALUE, not CL_INVALID_ARG_INDEX.

  - cases: "pyopencl/wrapper::image-from-padded-rows[image=3d,flag=use-host-ptr]"
    when: *nvidia
    xfail: fail
    log: wrong values in picture
    reason: The driver ignores the slice pitch of the host memory that a 3D image uses.

  - cases:
      - "pyopencl/wrapper::wait-list[*]"
      - "pyopencl/wrapper::across-queues[*]"
      - "pyopencl/wrapper::marker-and-barrier[*]"
      - "pyopencl/wrapper::empty-range[*]"
      - "pyopencl/wrapper::callback"
    when: &oclgrind {platform: Oclgrind, driver: "21.10"}
    skip: true
    reason: Oclgrind runs a queue inside clFlush, which never returns while a command waits for a user event.

  - cases: "pyopencl/wrapper::one-program-four-threads"
    when: *oclgrind
    skip: true
    reason: Oclgrind aborts when two threads run kernels in one context at the same moment.

  - cases: "pyopencl/wrapper::image-from-padded-rows[*]"
    when: *oclgrind
    xfail: fail
    log: wrong values in picture
    reason: Oclgrind ignores the pitches of the host memory that an image is made from.

  - cases: "pyopencl/wrapper::image-and-sampler-info"
    when: *oclgrind
    xfail: fail
    log: ^pitch = 0$
    reason: Oclgrind gives a row pitch of 0 for an image that was made without one.

  - cases: "pyopencl/wrapper::profiling-not-asked-for"
    when: *oclgrind
    xfail: fail
    log: CL_PROFILING_INFO_NOT_AVAILABLE succeeded
    reason: Oclgrind gives times for a command whose queue was made without profiling.
