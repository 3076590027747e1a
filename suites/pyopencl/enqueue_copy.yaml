version: 1
suite: pyopencl/enqueue_copy
description: >-
  Rectangular transfers. A box goes from the host to a buffer, to another buffer, and back. All of each is checked, so a
  byte outside the box fails too.

cases:
  - name: rect
    matrix:
      # Shapes are [slices, rows, width], and so are the box and its corner in each of the four.
      case:
        - name: 2d
          mirrors: test_enqueue_copy.py::test_enqueue_copy_rect_2d
          box: [1, 96, 128]
          shapes: [[1, 128, 256], [1, 200, 300], [1, 400, 300], [1, 256, 512]]
          corners: [[0, 13, 20], [0, 70, 41], [0, 203, 150], [0, 157, 333]]
        - name: 3d
          mirrors: test_enqueue_copy.py::test_enqueue_copy_rect_3d
          box: [20, 96, 128]
          shapes: [[31, 128, 256], [30, 200, 300], [40, 400, 300], [128, 256, 192]]
          corners: [[7, 13, 20], [3, 70, 41], [19, 203, 150], [100, 157, 63]]
        - name: one-byte-wide
          mirrors: test_enqueue_copy.py::test_enqueue_copy_rect_3d
          box: [2, 3, 1]
          shapes: [[3, 5, 7], [4, 6, 2], [5, 4, 3], [2, 3, 1]]
          corners: [[1, 2, 6], [2, 3, 1], [3, 1, 2], [0, 0, 0]]
    mirrors: [$case.mirrors]
    let:
      extent: $case.box
      s: $case.shapes
      c: $case.corners
      box: "source[c[0, 0]:c[0, 0] + extent[0], c[0, 1]:c[0, 1] + extent[1], c[0, 2]:c[0, 2] + extent[2]]"
    buffers:
      source: {type: uchar, shape: ["s[0, 0]", "s[0, 1]", "s[0, 2]"], fill: "randint(0, 200)", memory: host}
      first: {type: uchar, shape: ["s[1, 0]", "s[1, 1]", "s[1, 2]"]}
      second: {type: uchar, shape: ["s[2, 0]", "s[2, 1]", "s[2, 2]"]}
      back: {type: uchar, shape: ["s[3, 0]", "s[3, 1]", "s[3, 2]"], memory: host}
    steps:
      - write: first
        from: source
        region: &region ["extent[2]", "extent[1]", "extent[0]"]
        from-offset: ["c[0, 2]", "c[0, 1]", "c[0, 0]"]
        from-pitch: ["s[0, 2]", "s[0, 2] * s[0, 1]"]
        to-offset: &in-first ["c[1, 2]", "c[1, 1]", "c[1, 0]"]
        to-pitch: &first-pitch ["s[1, 2]", "s[1, 2] * s[1, 1]"]
      - {check: first, equals: "paste(first, box, c[1])"}
      - copy: first
        to: second
        region: *region
        from-offset: *in-first
        from-pitch: *first-pitch
        to-offset: &in-second ["c[2, 2]", "c[2, 1]", "c[2, 0]"]
        to-pitch: &second-pitch ["s[2, 2]", "s[2, 2] * s[2, 1]"]
      - {check: second, equals: "paste(second, box, c[2])"}
      - read: second
        to: back
        region: *region
        from-offset: *in-second
        from-pitch: *second-pitch
        to-offset: ["c[3, 2]", "c[3, 1]", "c[3, 0]"]
        to-pitch: ["s[3, 2]", "s[3, 2] * s[3, 1]"]
      - {check: back, equals: "paste(back, box, c[3])"}

  - name: rect-default-pitches
    description: A pitch that is left out is that of the region, whatever the buffer's shape.
    mirrors: [test_wrapper.py::test_copy_buffer_rect]
    buffers:
      small: {type: float, shape: [2, 3], fill: "uniform(1, 2)"}
      large: {type: float, shape: [4, 5]}
    steps:
      - {copy: small, to: large, region: [3, 2], to-offset: [1, 1]}
      - {check: large, equals: "paste(ravel(large), ravel(small), 4)"}
      - reset: large
      - {copy: small, to: large, region: [3, 2], to-offset: [1, 1], to-pitch: 5}
      - {check: large, equals: "paste(large, small, (1, 1))"}

  - name: peer-to-peer
    mirrors: [test_enqueue_copy.py::test_enqueue_copy_buffer_p2p_amd]
    contexts:
      peer: {device: 1}
    buffers:
      x: {type: uchar, shape: [32, 128, 256], fill: "randint(0, 200)"}
      z: {type: uchar, shape: [32, 128, 256], context: peer}
    steps:
      - {copy: x, to: z, peer: true}
      - {check: z, equals: x}
      - reset: z
      - {copy: x, to: z, peer: true, from-offset: 3, to-offset: 4096, count: 70001}
      - {check: z, equals: "paste(ravel(z), ravel(x)[3:70004], 4096)"}
