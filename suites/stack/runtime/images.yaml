version: 1
suite: stack/runtime
description: Each format, shape and way of sampling, as a kernel sees it.

anchors:
  - &common ../../pyopencl/clmath/common.cl
  - &pass
    files: [*common]
    source: |
      kernel void unpack(global WIDE *z, read_only image2d_t picture) {
          const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
          z[get_global_id(0)] = JOIN(read_image, KIND)(picture, exact, (int2)((int)get_global_id(0), 0));
      }
      kernel void pack(write_only image2d_t picture, global const WIDE *x) {
          JOIN(write_image, KIND)(picture, (int2)((int)get_global_id(0), 0), x[get_global_id(0)]);
      }

cases:
  - name: integer-channels
    description: A read extends each channel, and a write saturates it.
    requires: {opencl: "1.2"}
    matrix:
      channel:
        - {name: char, <<: &signed {wide: int4, kind: i}}
        - {name: short, <<: *signed}
        - {name: int, <<: *signed}
        - {name: uchar, <<: &unsigned {wide: uint4, kind: ui}}
        - {name: ushort, <<: *unsigned}
        - {name: uint, <<: *unsigned}
    program: {<<: *pass, defines: {WIDE: $channel.wide, KIND: $channel.kind}}
    buffers:
      source: {image: 2d, type: "${channel.name}4", shape: [1, 200], fill: randbits(), flags: read-only}
      target: {image: 2d, type: "${channel.name}4", shape: [1, 200], flags: write-only}
      x: {type: $channel.wide, len: 200, fill: "randbits() >> randint(0, 32)"}
      z: {type: $channel.wide, len: 200}
    steps:
      - {launch: unpack, args: [z, source], global: 200}
      - {check: z, equals: source}
      - {fill: target, value: "source[0, 0]"}
      - {check: target, equals: "source[0, 0]"}
      - {launch: pack, args: [target, x], global: 200}
      - {check: target, equals: "convert(x, saturate=true)"}

  - name: normalised-channels
    description: The limits are the specification's.
    requires: {opencl: "1.2"}
    matrix:
      channel:
        - {name: UNORM_INT8, type: uchar, least: 0}
        - {name: UNORM_INT16, type: ushort, least: 0}
        - {name: SNORM_INT8, type: char, least: -1}
        - {name: SNORM_INT16, type: short, least: -1}
    program: {<<: *pass, defines: {WIDE: float4, KIND: f}}
    let: {top: highest($channel.type), slack: 1 if device.embedded else 0.6}
    buffers:
      source: {<<: &row {image: 2d, type: "${channel.type}4", shape: [1, 200], channel-type: $channel.name},
               fill: "concat(special($channel.type), randbits($channel.type, 800))[:800]", flags: read-only}
      target: {<<: *row, flags: write-only}
      x: {type: float4, len: 200, fill: "uniform(-1.2, 1.2)"}
      z: {type: float4, len: 200}
    steps:
      - {launch: unpack, args: [z, source], global: 200}
      - {check: z, equals: "maximum(source / top, -1)", ulp: 2 if device.embedded else 1.5}
      - {fill: target, value: [0, 1, 0.2, 0.6]}
      - assert: abs(got.target - top * [0, 1, 0.2, 0.6]) <= slack
      - {launch: pack, args: [target, x], global: 200}
      - assert: abs(maximum(got.target, -top) - top * clip(x, $channel.least, 1)) <= slack

  - name: half-channels
    program: {<<: *pass, defines: {WIDE: float4, KIND: f}}
    buffers:
      source: {<<: &half-row {image: 2d, type: half4, shape: [1, 200]}, fill: "choice([-1, 1]) * loguniform(1e-4, 6e4)", flags: read-only}
      target: {<<: *half-row, flags: write-only}
      z: {type: float4, len: 200}
    steps:
      - {launch: unpack, args: [z, source], global: 200}
      - {check: z, equals: source}
      - {launch: pack, args: [target, z], global: 200}
      - {check: target, equals: source}

  - name: missing-channels
    description: A channel that the format lacks reads as 0, and alpha as 1.
    matrix:
      order:
        - {name: R, type: float, seen: "stack(source, 0, 0, 1, axis=-1)"}
        - {name: RG, type: float2, seen: "stack(source.x, source.y, 0, 1, axis=-1)"}
    program: {<<: *pass, defines: {WIDE: float4, KIND: f}}
    buffers:
      source: {<<: &narrow-row {image: 2d, type: $order.type, shape: [1, 50]}, fill: "uniform(2, 3)", flags: read-only}
      target: {<<: *narrow-row, flags: write-only}
      z: {type: float4, len: 50}
    steps:
      - {launch: unpack, args: [z, source], global: 50}
      - {check: z, equals: $order.seen}
      - {launch: pack, args: [target, z], global: 50}
      - {check: target, equals: source}

  - name: image-shapes
    description: A real coordinate is rounded down to a pixel, but to the nearest layer.
    requires: {opencl: "1.2", opencl-c: "1.2"}
    matrix:
      image:
        - {name: 1d, type: image1d_t, shape: [7], range: [7, 1, 1], at: x, near: x + 0.75f, more: "1, 1"}
        - {name: 1d-array, type: image1d_array_t, shape: [5, 7], range: [7, 5, 1], at: "(int2)(x, y)",
           near: "(float2)(x + 0.75f, y - 0.25f)", more: "(int)get_image_array_size(source), 1"}
        - {name: 2d, type: image2d_t, shape: [5, 7], range: [7, 5, 1], at: "(int2)(x, y)",
           near: "(float2)(x + 0.75f, y + 0.75f)", more: "get_image_height(source), get_image_dim(source).y / 5"}
        - {name: 2d-array, type: image2d_array_t, shape: [3, 5, 7], range: [7, 5, 3], at: "(int4)(x, y, z, 0)",
           near: "(float4)(x + 0.75f, y + 0.75f, z - 0.25f, 0)", more: "get_image_height(source), (int)get_image_array_size(source)"}
        - {name: 3d, type: image3d_t, shape: [3, 5, 7], range: [7, 5, 3], at: "(int4)(x, y, z, 0)",
           near: "(float4)(x + 0.75f, y + 0.75f, z + 0.75f, 0)", more: "get_image_dim(source).y, get_image_depth(source)"}
    program:
      source: |
        #define PLACE int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), i = (z * 5 + y) * 7 + x;
        constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void unpack(global float4 *plain, global float4 *rounded, global float4 *shifted, global int3 *sizes,
                           read_only $image.type source) {
            PLACE
            plain[i] = read_imagef(source, $image.at);
            rounded[i] = read_imagef(source, edge, $image.near);
            x += 2;
            shifted[i] = read_imagef(source, edge, $image.at);
            if (i == 0) *sizes = (int3)(get_image_width(source), $image.more);
        }
    buffers:
      source: {image: $image.name, type: float4, shape: $image.shape, fill: uniform(), flags: read-only}
      plain: &flat {type: float4, shape: $image.shape}
      rounded: *flat
      shifted: *flat
      sizes: {type: int3, len: 1}
    steps:
      - {launch: unpack, args: [plain, rounded, shifted, sizes, source], global: $image.range}
      - {check: plain, equals: source}
      - {check: rounded, equals: source}
      - {check: shifted, equals: "source[..., minimum(arange(7) + 2, 6), :]"}
      - {check: sizes, equals: $image.range}

  - name: format-in-kernel
    program:
      source: |
        kernel void ask(global int *z, read_only image2d_t a, read_only image2d_t b) {
            z[0] = get_image_channel_order(a) == CLK_RGBA, z[1] = get_image_channel_data_type(a) == CLK_FLOAT;
            z[2] = get_image_channel_order(b) == CLK_BGRA, z[3] = get_image_channel_data_type(b) == CLK_UNORM_INT8;
        }
    buffers:
      a: {image: 2d, type: float4, shape: [2, 2], flags: read-only}
      b: {image: 2d, type: uchar4, shape: [2, 2], channel-order: BGRA, channel-type: UNORM_INT8, flags: read-only}
      z: {type: int, len: 4}
    steps:
      - {launch: ask, args: [z, a, b], global: 1}
      - {check: z, equals: 1}

  - name: layers-clamped
    description: A layer that is out of range is the nearest one, whatever the sampler's addressing.
    requires: {opencl: "1.2", opencl-c: "1.2"}
    matrix:
      T: [{name: float4, kind: f}, {name: int4, kind: i}, {name: uint4, kind: ui}]
    program:
      source: |
        constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        kernel void unpack(global $T.name *z, read_only image2d_array_t layers, read_only image1d_array_t lines) {
            int layer = (int)get_global_id(0) - 2;
            z += 3 * get_global_id(0);
            z[0] = read_image$T.kind(layers, border, (int4)(1, 1, layer, 0));
            z[1] = read_image$T.kind(layers, border, (float4)(1.5f, 1.5f, layer, 0));
            z[2] = read_image$T.kind(lines, border, (int2)(1, layer));
        }
    buffers:
      layers: {image: 2d-array, type: $T.name, shape: [3, 2, 2], fill: "randint(1, 9999)", flags: read-only}
      lines: {image: 1d-array, type: $T.name, shape: [3, 2], fill: "randint(1, 9999)", flags: read-only}
      z: {type: $T.name, shape: [8, 3]}
    steps:
      - {launch: unpack, args: [z, layers, lines], global: 8}
      - {check: z, equals: "at = clip(arange(8) - 2, 0, 2); stack(layers[at, 1, 1], layers[at, 1, 1], lines[at, 1], axis=1)"}

  - name: swapped-channels
    description: A colour is given as RGBA, in whatever order the image keeps it.
    requires: {opencl: "1.2"}
    program: {<<: *pass, defines: {WIDE: float4, KIND: f}}
    buffers:
      picture: {image: 2d, type: uchar4, shape: [1, 8], channel-order: BGRA, channel-type: UNORM_INT8}
      x: {type: float4, len: 4, fill: [0, 0.2, 1, 0.6]}
    steps:
      - {fill: picture, value: [1, 0.6, 0, 0.2]}
      - {launch: pack, args: [picture, x], global: 4}
      - {check: picture, equals: "repeat([[255, 51, 0, 153], [0, 153, 255, 51]], 4, axis=0)"}

  - name: copy-between-shapes
    requires: {opencl: "1.2"}
    matrix: {kind: [3d, 2d-array]}
    buffers:
      deep: {image: $kind, type: int4, shape: [4, 5, 6], fill: randbits()}
      flat: {image: 2d, type: int4, shape: [5, 6], fill: randbits()}
    steps:
      - {copy: deep, to: flat, from-offset: [1, 2, 3], to-offset: [2, 1], region: [4, 3]}
      - {check: flat, equals: "paste(flat, deep[3, 2:, 1:5], (1, 2, 0))"}
      - {copy: flat, to: deep, from-offset: [2, 1], to-offset: [0, 1, 2], region: [4, 3]}
      - {check: deep, equals: "paste(deep, deep[3:, 2:, 1:5], (2, 1, 0, 0))"}

  - name: layers-written
    requires: {opencl: "1.2", opencl-c: "1.2"}
    program:
      source: |
        kernel void pack(write_only image1d_t line, write_only image1d_array_t lines, write_only image2d_array_t layers) {
            int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
            float4 value = convert_float4(at);
            write_imagef(layers, at, value);
            if (at.z == 0) write_imagef(lines, at.xy, value);
            if (at.z + at.y == 0) write_imagef(line, at.x, value);
        }
    let: {places: "stack(arange(7), arange(5)[:, None], arange(3)[:, None, None], 0, axis=-1)"}
    buffers:
      line: {image: 1d, type: float4, shape: [7], flags: write-only}
      lines: {image: 1d-array, type: float4, shape: [5, 7], flags: write-only}
      layers: {image: 2d-array, type: float4, shape: [3, 5, 7], flags: write-only}
    steps:
      - {launch: pack, args: [line, lines, layers], global: [7, 5, 3]}
      - {check: layers, equals: places}
      - {check: lines, equals: "places[0]"}
      - {check: line, equals: "places[0, 0]"}

  - name: sampling
    description: Off the centres of pixels, by another amount on each axis, inside the image and around it.
    matrix:
      mode:
        - {name: clamp, normalized: false, index: "where((0 <= i) & (i < size), i, size)"}
        - {name: clamp-to-edge, normalized: true, index: "clip(i, 0, size - 1)"}
        - {name: repeat, normalized: true, index: i % size}
        - {name: mirrored-repeat, normalized: true, index: "minimum(i % (2 * size), 2 * size - 1 - i % (2 * size))"}
    program:
      source: |
        kernel void sample_2d(global float4 *z, read_only image2d_t picture, sampler_t how, global const float4 *at) {
            z[get_global_id(0)] = read_imagef(picture, how, at[get_global_id(0)].xy);
        }
        kernel void sample_3d(global float4 *z, read_only image3d_t picture, sampler_t how, global const float4 *at) {
            z[get_global_id(0)] = read_imagef(picture, how, at[get_global_id(0)]);
        }
    samplers:
      nearest: {addressing: $mode.name, normalized: $mode.normalized}
      linear: {addressing: $mode.name, normalized: $mode.normalized, filter: linear}
    steps:
      - for: [kind, depth]
        in: [[2d, 1], [3d, 2]]
        let:
          size: "[8, 4, {depth}]"
          picture: randint(0, 256, 128 * {depth})
          corner: randint(-2 * size, 3 * size, (300, 3)) * [1, 1, {depth} - 1]
          # The eight pixels around each place, and how near each is. Index `size` is the border, which is 0.
          steps: arange(8)[:, None] >> arange(3) & 1
          share: "[0.25, 0.125, 0.375 * ({depth} - 1)]"
          weights: prod(where(steps, share, 1 - share), axis=1)
          i: corner[:, None] + steps
          index: $mode.index
          pixels: >-
            bordered = paste(zeros(({depth} + 1, 5, 9, 4)), reshape(picture, {depth}, 4, 8, 4) / 255, (0, 0, 0, 0));
            bordered[index.z, index.y, index.x]
        buffers:
          at: {type: float4, len: 300, fill: "concat((corner + 0.5 + share) / (size if $mode.normalized else 1), zeros((300, 1)), axis=1)"}
          z: {type: float4, len: 300}
        steps:
          - when: "{depth} == 1"
            buffers:
              image: {image: 2d, shape: [4, 8], <<: &bytes {type: uchar4, channel-type: UNORM_INT8, fill: picture, flags: read-only}}
            steps: &sample
              - {launch: "sample_{kind}", args: [z, image, nearest, at], global: 300}
              - {check: z, equals: "pixels[:, 0]", ulp: 2 if device.embedded else 1.5}
              - {launch: "sample_{kind}", args: [z, image, linear, at], global: 300}
              # The specification sets no limit. Hardware filters in 8 bits, rounding once for each axis.
              - {check: z, equals: "sum(pixels * weights[:, None], axis=1)", abs: "(1 + {depth}) / 255"}
          - when: "{depth} == 2"
            buffers:
              image: {image: 3d, shape: [2, 4, 8], <<: *bytes}
            steps: *sample
