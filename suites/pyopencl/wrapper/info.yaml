version: 1
suite: pyopencl/wrapper
description: >-
  Queries on every kind of object. An answer must have the size of its type, and the value that the case or the
  specification fixes.

anchors:
  - &each-answers [info: "CL_DEVICE_{query}"]

cases:
  - name: platform-info
    mirrors: [test_wrapper.py::test_get_info]
    steps:
      - {info: CL_PLATFORM_PROFILE, matches: ^(FULL|EMBEDDED)_PROFILE$}
      - {info: CL_PLATFORM_VERSION, matches: '^OpenCL \d\.\d\b'}
      - {info: CL_PLATFORM_NAME, matches: '\S'}
      - {info: CL_PLATFORM_VENDOR, matches: '\S'}
      - {info: CL_PLATFORM_EXTENSIONS, matches: '\bcl_khr_icd\b'}
      - when: device.opencl >= 300
        steps:
          - info: CL_PLATFORM_HOST_TIMER_RESOLUTION
          - {info: CL_PLATFORM_NUMERIC_VERSION, as: version}
          - {info: CL_PLATFORM_EXTENSIONS_WITH_VERSION, as: entries}
          - assert: version >> 22 >= 3 and len(entries) > 0 and len(entries) % 68 == 0

  - name: device-info
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "1.2"}
    steps:
      - {info: CL_DEVICE_PLATFORM, is: platform}
      - {info: CL_DEVICE_PARENT_DEVICE, is: null}
      - {info: CL_DEVICE_VERSION, matches: '^OpenCL \d\.\d\b'}
      - {info: CL_DEVICE_OPENCL_C_VERSION, matches: '^OpenCL C \d\.\d\b'}
      - {info: CL_DEVICE_PROFILE, matches: ^(FULL|EMBEDDED)_PROFILE$}
      - for: query
        in: [CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DRIVER_VERSION]
        steps:
          - {info: "{query}", matches: '\S'}
      - for: [query, holds]
        in:
          - [AVAILABLE, it == CL_TRUE]
          - [COMPILER_AVAILABLE, it == CL_TRUE]
          - [REFERENCE_COUNT, it == 1]
          - [TYPE, it & ~CL_DEVICE_TYPE_DEFAULT != 0]
          - [ADDRESS_BITS, it == 32 or it == 64]
          - [MAX_COMPUTE_UNITS, it >= 1]
          - [MAX_WORK_ITEM_DIMENSIONS, it >= 3]
          - [MAX_WORK_ITEM_SIZES, len(it) >= 3 and all(it >= 1)]
          - [MAX_WORK_GROUP_SIZE, it >= 1]
          - [MAX_MEM_ALLOC_SIZE, 2**20 <= it <= device.global_mem_size]
          - [MAX_PARAMETER_SIZE, it >= (256 if device.embedded else 1024)]
          - [MAX_CONSTANT_BUFFER_SIZE, it >= (1024 if device.embedded else 65536)]
          - [MAX_CONSTANT_ARGS, it >= (4 if device.embedded else 8)]
          - [LOCAL_MEM_SIZE, it >= (1024 if device.embedded else 32768)]
          - [LOCAL_MEM_TYPE, it == CL_LOCAL or it == CL_GLOBAL]
          - [MEM_BASE_ADDR_ALIGN, it >= 512 and it & (it - 1) == 0]
          - [GLOBAL_MEM_CACHE_TYPE, it <= CL_READ_WRITE_CACHE]
          - [SINGLE_FP_CONFIG, it & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO) != 0]
          - [DOUBLE_FP_CONFIG, (it != 0) == device.fp64]
          - [PREFERRED_VECTOR_WIDTH_DOUBLE, (it != 0) == device.fp64]
          - [EXECUTION_CAPABILITIES, it & CL_EXEC_KERNEL != 0]
          - [QUEUE_ON_HOST_PROPERTIES, it & CL_QUEUE_PROFILING_ENABLE != 0]
        steps:
          - {info: "CL_DEVICE_{query}", as: it}
          - assert: "{holds}"
      - for: query
        in: [VENDOR_ID, EXTENSIONS, BUILT_IN_KERNELS, MAX_CLOCK_FREQUENCY, ENDIAN_LITTLE, LINKER_AVAILABLE,
             PREFERRED_VECTOR_WIDTH_CHAR, PREFERRED_VECTOR_WIDTH_SHORT, PREFERRED_VECTOR_WIDTH_INT,
             PREFERRED_VECTOR_WIDTH_LONG, PREFERRED_VECTOR_WIDTH_FLOAT, PREFERRED_VECTOR_WIDTH_HALF,
             NATIVE_VECTOR_WIDTH_CHAR, NATIVE_VECTOR_WIDTH_SHORT, NATIVE_VECTOR_WIDTH_INT, NATIVE_VECTOR_WIDTH_LONG,
             NATIVE_VECTOR_WIDTH_FLOAT, NATIVE_VECTOR_WIDTH_DOUBLE, NATIVE_VECTOR_WIDTH_HALF,
             IMAGE_SUPPORT, MAX_READ_IMAGE_ARGS, MAX_WRITE_IMAGE_ARGS, MAX_SAMPLERS, IMAGE2D_MAX_WIDTH, IMAGE2D_MAX_HEIGHT,
             IMAGE3D_MAX_WIDTH, IMAGE3D_MAX_HEIGHT, IMAGE3D_MAX_DEPTH, IMAGE_MAX_BUFFER_SIZE, IMAGE_MAX_ARRAY_SIZE,
             GLOBAL_MEM_SIZE, GLOBAL_MEM_CACHE_SIZE, GLOBAL_MEM_CACHELINE_SIZE, MIN_DATA_TYPE_ALIGN_SIZE,
             ERROR_CORRECTION_SUPPORT, HOST_UNIFIED_MEMORY, PROFILING_TIMER_RESOLUTION, PRINTF_BUFFER_SIZE,
             PREFERRED_INTEROP_USER_SYNC, PARTITION_MAX_SUB_DEVICES, PARTITION_PROPERTIES, PARTITION_AFFINITY_DOMAIN,
             PARTITION_TYPE]
        steps: *each-answers

  - name: device-info-3.0
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "3.0"}
    steps:
      - {info: CL_DEVICE_NUMERIC_VERSION, as: version}
      - assert: 100 * (version >> 22) + 10 * (version >> 12 & 1023) == device.opencl
      - for: query
        in: [SVM_CAPABILITIES, IL_VERSION, MAX_READ_WRITE_IMAGE_ARGS, IMAGE_PITCH_ALIGNMENT, IMAGE_BASE_ADDRESS_ALIGNMENT,
             MAX_GLOBAL_VARIABLE_SIZE, GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, QUEUE_ON_DEVICE_PROPERTIES,
             QUEUE_ON_DEVICE_PREFERRED_SIZE, QUEUE_ON_DEVICE_MAX_SIZE, MAX_ON_DEVICE_QUEUES, MAX_ON_DEVICE_EVENTS,
             PIPE_SUPPORT, MAX_PIPE_ARGS, PIPE_MAX_ACTIVE_RESERVATIONS, PIPE_MAX_PACKET_SIZE,
             PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, PREFERRED_LOCAL_ATOMIC_ALIGNMENT,
             MAX_NUM_SUB_GROUPS, SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, EXTENSIONS_WITH_VERSION, ILS_WITH_VERSION,
             BUILT_IN_KERNELS_WITH_VERSION, OPENCL_C_ALL_VERSIONS, OPENCL_C_FEATURES, ATOMIC_MEMORY_CAPABILITIES,
             ATOMIC_FENCE_CAPABILITIES, NON_UNIFORM_WORK_GROUP_SUPPORT, PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
             WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, GENERIC_ADDRESS_SPACE_SUPPORT, LATEST_CONFORMANCE_VERSION_PASSED]
        steps: *each-answers

  - name: device-enqueue-info
    description: A device has queues of its own if it can enqueue, and only then.
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "3.0"}
    steps:
      - {info: CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, as: capabilities}
      - {info: CL_DEVICE_MAX_ON_DEVICE_QUEUES, as: queues}
      - assert: (capabilities != 0) == (queues != 0)

  - name: devices-by-type
    mirrors: [test_wrapper.py::test_platform_get_devices]
    matrix:
      type: [CPU, GPU, ACCELERATOR, CUSTOM, DEFAULT, ALL]
    requires: {opencl: "1.2"}
    let: {wanted: CL_DEVICE_TYPE_$type}
    steps:
      - {info: CL_DEVICE_TYPE, as: own}
      - {info: clGetDeviceIDs, arg: wanted, as: found}
      - when: wanted == CL_DEVICE_TYPE_DEFAULT
        steps:
          - {assert: len(found) == 1, message: one device is the default}
      - when: wanted != CL_DEVICE_TYPE_DEFAULT
        steps:
          - {assert: all(found & wanted), message: every device found is of the type asked for}
          - {assert: any(found == own) == (own & wanted != 0), message: this device is found under its own types alone}

  - name: context-and-queue-info
    mirrors: [test_wrapper.py::test_get_info]
    queues:
      timed: {profiling: true}
    steps:
      - {info: CL_CONTEXT_NUM_DEVICES, equals: 1}
      - {info: CL_CONTEXT_DEVICES, is: device}
      - {info: CL_DEVICE_PLATFORM, as: platform}
      - {info: CL_CONTEXT_PROPERTIES, equals: [CL_CONTEXT_PLATFORM, platform, 0]}
      - {info: CL_QUEUE_CONTEXT, is: context.main}
      - {info: CL_QUEUE_DEVICE, is: device}
      - {info: CL_QUEUE_PROPERTIES, equals: 0}
      - {info: CL_QUEUE_PROPERTIES, of: timed, equals: CL_QUEUE_PROFILING_ENABLE}

  - name: buffer-info
    mirrors: [test_wrapper.py::test_get_info]
    let: {start: device.mem_base_addr_align // 8}
    buffers:
      x: {type: uchar, len: 8000, flags: read-only}
      part: {parent: x, offset: start, len: 100}
    steps:
      - {info: CL_MEM_TYPE, of: x, equals: CL_MEM_OBJECT_BUFFER}
      - {info: CL_MEM_FLAGS, of: x, equals: CL_MEM_READ_ONLY}
      - {info: CL_MEM_SIZE, of: x, equals: 8000}
      - {info: CL_MEM_HOST_PTR, of: x, is: null}
      - {info: CL_MEM_CONTEXT, of: x, is: context.main}
      - {info: CL_MEM_ASSOCIATED_MEMOBJECT, of: x, is: null}
      - {info: CL_MEM_OFFSET, of: x, equals: 0}
      - {info: CL_MEM_ASSOCIATED_MEMOBJECT, of: part, is: x}
      - {info: CL_MEM_OFFSET, of: part, equals: start}
      - {info: CL_MEM_SIZE, of: part, equals: 100}
      # The specification lets this be out of date as soon as it is given.
      - {info: CL_MEM_MAP_COUNT, of: x}
      - when: device.svm_coarse
        steps:
          - {info: CL_MEM_USES_SVM_POINTER, of: x, equals: CL_FALSE}

  - name: program-and-kernel-info
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "1.2"}
    program:
      options: -cl-kernel-arg-info
      source: |
        __attribute__((reqd_work_group_size(1, 1, 1)))
        kernel void described(global const float *restrict x, local int *scratch, uint count) {}
    steps:
      - {info: CL_PROGRAM_CONTEXT, is: context.main}
      - {info: CL_PROGRAM_NUM_DEVICES, equals: 1}
      - {info: CL_PROGRAM_DEVICES, is: device}
      - {info: CL_PROGRAM_SOURCE, matches: 'uint count\) \{\}$'}
      - {info: CL_PROGRAM_NUM_KERNELS, equals: 1}
      - {info: CL_PROGRAM_KERNEL_NAMES, matches: ^described$}
      - {info: CL_PROGRAM_BUILD_STATUS, equals: CL_BUILD_SUCCESS}
      - {info: CL_PROGRAM_BUILD_OPTIONS, matches: -cl-kernel-arg-info}
      - {info: CL_PROGRAM_BINARY_TYPE, equals: CL_PROGRAM_BINARY_TYPE_EXECUTABLE}
      - info: CL_PROGRAM_BUILD_LOG
      - {info: CL_KERNEL_FUNCTION_NAME, of: described, matches: ^described$}
      - {info: CL_KERNEL_NUM_ARGS, of: described, equals: 3}
      - {info: CL_KERNEL_CONTEXT, of: described, is: context.main}
      - {info: CL_KERNEL_ATTRIBUTES, of: described}
      - {info: CL_KERNEL_COMPILE_WORK_GROUP_SIZE, of: described, equals: [1, 1, 1]}
      - {info: CL_KERNEL_LOCAL_MEM_SIZE, of: described}
      - {info: CL_KERNEL_PRIVATE_MEM_SIZE, of: described}
      - assert: 1 <= kernel.described.work_group_size <= device.max_work_group_size
      - assert: kernel.described.preferred_multiple >= 1
      - for: [index, name, type, space]
        in: [[0, x, 'float\*', GLOBAL], [1, scratch, 'int\*', LOCAL], [2, count, uint, PRIVATE]]
        steps:
          - {info: CL_KERNEL_ARG_NAME, <<: &argument {of: described, arg: "{index}"}, matches: "^{name}$"}
          - {info: CL_KERNEL_ARG_TYPE_NAME, <<: *argument, matches: "^{type}$"}
          - {info: CL_KERNEL_ARG_ADDRESS_QUALIFIER, <<: *argument, equals: "CL_KERNEL_ARG_ADDRESS_{space}"}
          - {info: CL_KERNEL_ARG_ACCESS_QUALIFIER, <<: *argument, equals: CL_KERNEL_ARG_ACCESS_NONE}
      - {info: CL_KERNEL_ARG_TYPE_QUALIFIER, of: described, arg: 0, equals: CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT}
      - {info: CL_KERNEL_ARG_NAME, of: described, arg: 3, error: CL_INVALID_ARG_INDEX}

  - name: event-info
    mirrors: [test_wrapper.py::test_get_info]
    include: sum.part
    program: {file: add.cl}
    queues:
      timed: {profiling: true}
    steps:
      - {launch: add, args: [z, x, y], global: n, queue: timed, event: done}
      - wait: done
      - {info: CL_EVENT_COMMAND_QUEUE, of: done, is: queue.timed}
      - {info: CL_EVENT_CONTEXT, of: done, is: context.main}
      - {info: CL_EVENT_COMMAND_TYPE, of: done, equals: CL_COMMAND_NDRANGE_KERNEL}
      - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: done, equals: CL_COMPLETE}

  - name: profiling
    mirrors: [test_wrapper.py::test_get_info]
    include: sum.part
    program: {file: add.cl}
    queues:
      timed: {profiling: true}
    steps:
      - {launch: add, args: [z, x, y], global: n, queue: timed, event: first}
      - {launch: add, args: [z, z, y], global: n, queue: timed, event: second}
      - finish: timed
      - {info: CL_PROFILING_COMMAND_QUEUED, of: first, as: queued}
      - {info: CL_PROFILING_COMMAND_SUBMIT, of: first, as: submitted}
      - {info: CL_PROFILING_COMMAND_START, of: first, as: started}
      - {info: CL_PROFILING_COMMAND_END, of: first, as: ended}
      - {info: CL_PROFILING_COMMAND_START, of: second, as: next_started}
      - assert: queued <= submitted <= started < ended <= next_started

  - name: profiling-not-asked-for
    mirrors: [test_wrapper.py::test_get_info]
    include: sum.part
    steps:
      - {copy: x, to: z, event: untimed}
      - wait: untimed
      - {info: CL_PROFILING_COMMAND_END, of: untimed, error: CL_PROFILING_INFO_NOT_AVAILABLE}

  - name: image-and-sampler-info
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "1.2"}
    samplers:
      tiling: {normalized: true, addressing: repeat, filter: linear}
    buffers:
      picture: {image: 2d, type: float4, shape: [256, 128], flags: read-only}
    steps:
      - {info: CL_SAMPLER_CONTEXT, of: tiling, is: context.main}
      - {info: CL_SAMPLER_NORMALIZED_COORDS, of: tiling, equals: CL_TRUE}
      - {info: CL_SAMPLER_ADDRESSING_MODE, of: tiling, equals: CL_ADDRESS_REPEAT}
      - {info: CL_SAMPLER_FILTER_MODE, of: tiling, equals: CL_FILTER_LINEAR}
      - {info: CL_MEM_TYPE, of: picture, equals: CL_MEM_OBJECT_IMAGE2D}
      - {info: CL_IMAGE_FORMAT, of: picture, equals: [CL_RGBA, CL_FLOAT]}
      - {info: CL_IMAGE_BUFFER, of: picture, is: null}
      - for: [query, value]
        in: [[ELEMENT_SIZE, 16], [WIDTH, 128], [HEIGHT, 256], [NUM_MIP_LEVELS, 0], [NUM_SAMPLES, 0]]
        steps:
          - {info: "CL_IMAGE_{query}", of: picture, equals: "{value}"}
      - {info: CL_IMAGE_ROW_PITCH, of: picture, as: pitch}
      - assert: pitch >= 128 * 16

  - name: unused-image-dimensions
    description: A two-dimensional image has no depth, slices or layers.
    mirrors: [test_wrapper.py::test_get_info]
    requires: {opencl: "1.2"}
    matrix:
      query: [DEPTH, SLICE_PITCH, ARRAY_SIZE]
    buffers:
      picture: {image: 2d, type: float4, shape: [256, 128], flags: read-only}
    steps:
      - {info: CL_IMAGE_$query, of: picture, equals: 0}

  - name: retain-and-release
    description: A second reference is to the same object, which works when that is given up.
    mirrors: [test_wrapper.py::test_int_ptr]
    include: sum.part
    let: {n: 100}
    program: {file: add.cl}
    steps:
      - {launch: add, args: [z, x, y], global: n, event: done}
      - finish: main
      - for: [object, kind, name]
        in:
          - [context.main, CONTEXT, main]
          - [queue.main, QUEUE, main]
          - [x, MEM, x]
          - [program.main, PROGRAM, main]
          - [kernel.add, KERNEL, add]
          - [event.done, EVENT, done]
        steps: &counted
          # A driver's own references come and go, so only a least count is certain.
          - {each: i, in: arange(50), steps: [retain: "{object}"]}
          - {info: "CL_{kind}_REFERENCE_COUNT", of: "{name}", as: held}
          - {each: i, in: arange(50), steps: [release: "{object}"]}
          - {info: "CL_{kind}_REFERENCE_COUNT", of: "{name}", as: left}
          - assert: held > 50 and 1 <= left < 50
      - when: device.images
        samplers: {plain: {}}
        buffers:
          picture: {image: 2d, type: float4, shape: [4, 4], fill: "uniform(0, 1)", flags: read-only}
        steps:
          - for: [object, kind, name]
            in: [[sampler.plain, SAMPLER, plain], [picture, MEM, picture]]
            steps: *counted
          - {check: picture, equals: picture}
      - {info: CL_DEVICE_PLATFORM, is: platform}
      - {info: CL_QUEUE_DEVICE, is: device}
      - {launch: add, args: [z, z, z], global: n, after: done}
      - {check: z, equals: 2 * float(x + y)}
