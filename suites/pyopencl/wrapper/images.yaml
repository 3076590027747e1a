version: 1
suite: pyopencl/wrapper
description: Images and samplers.

anchors:
  - &kernels {file: images.cl}
  - &clamp {clamp: {addressing: clamp}}
  - &pixels uniform(0, 1)

cases:
  - name: image-formats
    description: The formats that every version of the specification asks for are listed.
    mirrors: [test_wrapper.py::test_nonempty_supported_image_formats]
    requires: {images: true}
    let:
      types: [CL_UNORM_INT8, CL_UNORM_INT16, CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32,
              CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_FLOAT]
    steps:
      - {info: clGetSupportedImageFormats, arg: CL_MEM_OBJECT_IMAGE2D, as: formats}
      - assert: any(formats == (CL_RGBA * 65536 + types)[:, None], axis=1)

  - name: image-2d
    mirrors: [test_wrapper.py::test_image_2d]
    program: *kernels
    samplers: *clamp
    buffers:
      picture: {image: 2d, type: float, shape: [512, 1024], fill: *pixels, flags: [read-only, copy-host-ptr]}
      z: {type: float, shape: [512, 1024]}
    steps:
      - {launch: unpack_2d, args: [z, picture, clamp], global: [1024, 512]}
      - {check: z, equals: picture}

  - name: image-3d
    description: With two channels, and with four for the devices that have no other.
    mirrors: [test_wrapper.py::test_image_3d]
    matrix:
      T: [float2, float4]
    program: *kernels
    samplers: *clamp
    buffers:
      volume: {image: 3d, type: $T, shape: [2, 4, 3], fill: *pixels, flags: [read-only, copy-host-ptr]}
      z: {type: float2, shape: [2, 4, 3]}
    steps:
      - {launch: unpack_3d, args: [z, volume, clamp], global: [3, 4, 2]}
      - {check: z, equals: volume.xy}

  - name: image-from-padded-rows
    mirrors: [test_wrapper.py::test_image_2d, test_wrapper.py::test_image_3d]
    matrix:
      image:
        - {name: 2d, shape: [5, 7], pitch: [12]}
        - {name: 3d, shape: [3, 5, 7], pitch: [12, 72]}
      flag: [copy-host-ptr, use-host-ptr]
    buffers:
      picture: {image: $image.name, type: float4, shape: $image.shape, pitch: $image.pitch, fill: *pixels, flags: [read-only, $flag]}
    steps:
      - {check: picture, equals: picture}

  - name: channel-order
    mirrors: [test_wrapper.py::test_image_2d]
    matrix:
      order: [{name: RGBA, lanes: xyzw}, {name: BGRA, lanes: zyxw}]
    program: *kernels
    samplers: *clamp
    buffers:
      picture: {image: 2d, type: uchar4, shape: [1, 64], channel-order: $order.name, channel-type: UNORM_INT8,
                fill: randbits(), flags: read-only}
      at: {type: float2, len: 64, fill: "stack(arange(64) + 0.5, 0.5, axis=-1)"}
      z: {type: float4, len: 64}
    steps:
      - {launch: sample_2d, args: [z, picture, clamp, at], global: 64}
      # The specification's limit for converting a normalised integer.
      - {check: z, equals: "(picture / 255).${order.lanes}", ulp: 2 if device.embedded else 1.5}

  - name: addressing
    description: The centres of pixels, inside the image and for two widths around it.
    mirrors: [test_wrapper.py::test_image_2d]
    matrix:
      mode:
        - {name: clamp, normalized: false, pad: constant}
        - {name: clamp-to-edge, normalized: false, pad: edge}
        - {name: repeat, normalized: true, pad: wrap}
    program: *kernels
    samplers:
      how: {addressing: $mode.name, normalized: $mode.normalized}
    buffers:
      picture: {image: 2d, type: float4, shape: [4, 8], fill: *pixels, flags: read-only}
      at:
        type: float2
        shape: [20, 40]
        fill: (stack(arange(-16, 24), arange(-8, 12)[:, None], axis=-1) + 0.5) / ([8, 4] if $mode.normalized else 1)
      z: {type: float4, shape: [20, 40]}
    steps:
      - {launch: sample_2d, args: [z, picture, how, at], global: 800}
      - {check: z, equals: "pad(pad(picture, 8, axis=0, mode=$mode.pad), 16, axis=1, mode=$mode.pad)"}

  - name: linear-filter
    mirrors: [test_wrapper.py::test_image_2d]
    program: *kernels
    samplers:
      how: {filter: linear}
    buffers:
      picture: {image: 2d, type: uchar4, shape: [2, 33], channel-type: UNORM_INT8, fill: randbits(), flags: read-only}
      at: {type: float2, len: 32, fill: "stack(arange(32) + 0.75, 1, axis=-1)"}
      z: {type: float4, len: 32}
    steps:
      - {launch: sample_2d, args: [z, picture, how, at], global: 32}
      - check: z
        equals: rows = mean(picture, axis=0) / 255; 0.75 * rows[:-1] + 0.25 * rows[1:]
        # The specification sets no limit. Hardware filters in 8 bits, rounding once for each axis.
        abs: 2 / 255

  - name: image-written-by-kernel
    program: *kernels
    buffers:
      x: {type: float4, shape: [9, 17], fill: *pixels}
      picture: {image: 2d, type: float4, shape: [10, 20], fill: 0, flags: write-only}
    steps:
      - {launch: pack_2d, args: [picture, x], global: [17, 9]}
      - {check: picture, equals: "paste(picture, x, (0, 0, 0))"}

  - name: image-array
    mirrors: [test_wrapper.py::test_enqueue_copy_array, test_wrapper.py::test_enqueue_copy_array_2]
    requires: {opencl: "1.2"}
    matrix:
      layers: [1, 3]
    buffers:
      source: {<<: &layers {type: float4, shape: [$layers, 128, 128]}, image: 2d-array, fill: *pixels, flags: copy-host-ptr}
      target: {<<: *layers, image: 2d-array}
      flat: *layers
      back: {<<: *layers, memory: host}
    steps:
      - {read: source, to: back}
      - {check: back, equals: source}
      - {copy: source, to: target}
      - {copy: target, to: flat}
      - {check: flat, equals: source}

  - name: image-region
    description: Each command on a box of an image, whose every origin, size and pitch differs from the others.
    mirrors: [test_wrapper.py::test_enqueue_copy_array, test_wrapper.py::test_enqueue_copy_array_2]
    requires: {opencl: "1.2"}
    matrix:
      image:
        # `slice` is the host's slice pitch, which a two-dimensional image must not be given.
        - {name: 2d, shape: [12, 16], depth: 1, from: 0, to: 0, slice: 0}
        - {name: 3d, shape: [8, 12, 16], depth: 3, from: 1, to: 4, slice: 72}
        - {name: 2d-array, shape: [8, 12, 16], depth: 3, from: 1, to: 4, slice: 72}
      command:
        - name: read
          steps:
            - {read: source, to: array, from-offset: &from [3, 2, z_from], region: &region [7, 5, depth], to-pitch: &pitch [9, slice]}
            - {check: array, equals: "paste(array, box, (0, 0, 0, 0))"}
        - name: write
          steps:
            - {write: target, from: array, to-offset: &to [8, 6, z_to], region: *region, from-pitch: *pitch}
            - {check: target, equals: "paste(before, array[:depth, :5, :7], corner)"}
        - name: copy
          steps:
            - {copy: source, to: target, from-offset: *from, to-offset: *to, region: *region}
            - {check: target, equals: "paste(before, box, corner)"}
        - name: to-buffer
          steps:
            - {copy: source, to: flat, from-offset: *from, to-offset: 11, region: *region}
            - {check: flat, equals: "paste(flat, reshape(box, -1, 4), (11, 0))"}
        - name: from-buffer
          steps:
            - {copy: flat, to: target, from-offset: 11, to-offset: *to, region: *region}
            - {check: target, equals: "paste(before, reshape(flat[11:11 + 35 * depth], depth, 5, 7, 4), corner)"}
        - name: fill
          steps:
            - {fill: target, value: [1, 2, 3, 4], offset: *to, region: *region}
            - {check: target, equals: "paste(before, broadcast_to([1, 2, 3, 4], shape(box)), corner)"}
        - name: map
          steps:
            - {map: source, as: seen, access: read, offset: *from, region: *region}
            - {check: seen, equals: box}
            - unmap: seen
            - {map: target, as: changed, access: write, offset: *to, region: *region}
            - {store: changed, value: box}
            - unmap: changed
            - {check: target, equals: "paste(before, box, corner)"}
    let:
      depth: $image.depth
      z_from: $image.from
      z_to: $image.to
      slice: $image.slice
      box: reshape(source, -1, 12, 16, 4)[z_from:z_from + depth, 2:7, 3:10]
      before: reshape(target, -1, 12, 16, 4)
      corner: [z_to, 6, 8, 0]
    buffers:
      source: {image: $image.name, type: float4, shape: $image.shape, fill: *pixels, flags: copy-host-ptr}
      target: {image: $image.name, type: float4, shape: $image.shape, flags: copy-host-ptr}
      array: {type: float4, shape: [4, 8, 9], fill: *pixels, memory: host}
      flat: {type: float4, len: 150, fill: *pixels}
    steps: $command.steps
