version: 1
rules:
  - cases: "pyopencl/wrapper::device-enqueue-info"
    when: {platform: Portable Computing Language, driver: "3.1"}
    xfail: fail
    log: ill-formed answer of 4 bytes
    reason: PoCL answers CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES with 32 bits. It is a bit field, which has 64.

  - cases: "pyopencl/wrapper::blocks[call=map]"
    when: &rusticl-22 {platform: rusticl, driver: "22.3"}
    xfail: fail
    log: CL_EVENT_COMMAND_EXECUTION_STATUS is [23], not 0
    # On a busy machine the other thread may let the kernel go before the map is called.
    strict: false
    reason: A blocking clEnqueueMapBuffer returns while an earlier kernel of its in-order queue has yet to run.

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
    when: *rusticl-22
    xfail: fail
    log: ^CL_IMAGE_\w+ is \d+, not 0
    reason: rusticl reports a depth, a slice pitch and an array size for a 2D image. The specification has them 0.
