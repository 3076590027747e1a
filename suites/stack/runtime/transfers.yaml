version: 1
suite: stack/runtime
description: Transfers at the sizes and in the places where a driver takes another path. Each check is of a whole buffer.

anchors:
  - &span {from-offset: i, to-offset: j, count: n}
  - &commands
    - {name: read, from: buffer, to: host, step: {read: source, to: target, <<: *span}}
    - {name: write, from: host, to: buffer, step: {write: target, from: source, <<: *span}}
    - {name: copy, from: buffer, to: buffer, step: {copy: source, to: target, <<: *span}}
    - {name: svm, from: svm, to: svm, step: {copy: source, to: target, <<: *span}}

cases:
  - name: alignments
    description: Short spans, from and to every place in a word.
    matrix: {command: *commands}
    buffers:
      source: {type: uchar, len: 300, fill: "randint(0, 128)", memory: $command.from}
      target: {type: uchar, len: 300, fill: 255, memory: $command.to}
    steps:
      - each: [i, j, n]
        in: k = arange(16 * 11); stack(k % 4 + k % 3 * 4, k // 4 % 4 + k % 5 * 4, [1, 2, 3, 4, 7, 8, 15, 16, 33, 256, 257][k // 16], axis=-1)
        steps:
          - reset: target
          - $command.step
          - {check: target, equals: "paste(target, source[i:i + n], j)"}

  - name: long-spans
    description: Offsets and lengths of over 16 MiB, which drivers stage or cut into pieces.
    matrix: {command: *commands, size: [large]}
    let: {room: 2 ** 22 + 2 ** 18}
    buffers:
      source: {type: uint, len: room, fill: arange(), memory: $command.from}
      target: {type: uint, len: room, fill: 2 ** 32 - 1, memory: $command.to}
    steps:
      - each: [i, j, n]
        in: [[5, 3, 2 ** 22 + 70001], [2 ** 22 + 9, 2 ** 22 + 1, 1000], [0, 0, 2 ** 20]]
        steps:
          - reset: target
          - $command.step
          - {check: target, equals: "paste(target, source[i:i + n], j)"}

  - name: long-fills-and-maps
    requires: {opencl: "1.2"}
    matrix: {size: [large]}
    let: {room: 2 ** 22 + 2 ** 18, n: 2 ** 22 + 70001}
    buffers:
      x: {type: uint, len: room, fill: arange(), flags: copy-host-ptr}
    steps:
      - {map: x, as: whole, offset: 3, count: n}
      - {check: whole, equals: "x[3:3 + n]"}
      - {store: whole, value: "x[:n]"}
      - unmap: whole
      - {map: x, as: far, access: read, offset: 2 ** 22 + 3, count: 100}
      - {check: far, equals: 2 ** 22 + arange(100)}
      - unmap: far
      - {check: x, equals: "paste(x, x[:n], 3)"}
      - {fill: x, value: 0x01020304, offset: 1, count: n + 2}
      - {fill: x, value: 0, offset: 2 ** 22 + 1, count: 1001}
      - {check: x, equals: "paste(paste(x, full(n + 2, 0x01020304), 1), zeros(1001), 2 ** 22 + 1)"}

  - name: long-svm-fill
    matrix: {size: [large]}
    let: {n: 2 ** 22 + 70001}
    buffers:
      x: {type: uint, len: n + 9, fill: 0, memory: svm}
    steps:
      - {fill: x, value: 0x01020304, offset: 5, count: n}
      - {check: x, equals: "paste(x, full(n, 0x01020304), 5)"}

  - name: fill-patterns
    description: Patterns that look, in part, like a repeated byte or word.
    requires: {opencl: "1.2"}
    buffers:
      x: {type: uint4, len: 70}
    steps:
      - each: [a, b, c, d]
        in: [[0, 0, 0, 0], [0, 0, 0, 1], [0, 7, 0, 7], [7, 7, 7, 8], [0x01010101, 0x01010101, 0x01010101, 0x01010101],
             [0x01020201, 0x01020201, 0x01020201, 0x01020201], [0x100, 0x100, 0x100, 0x100]]
        steps:
          - reset: x
          - {fill: x, value: [a, b, c, d], offset: 1, count: 67}
          - {check: x, equals: "paste(x, broadcast_to([a, b, c, d], (67, 4)), (1, 0))"}

  - name: sub-buffer-commands
    description: Each command adds its own offset to the sub-buffer's.
    requires: {opencl: "1.2"}
    matrix:
      command:
        - name: fill
          steps:
            - {fill: part, value: 7, offset: 2, count: 5}
            - {check: whole, equals: "paste(whole, full(5, 7), unit + 2)"}
        - name: copy
          steps:
            - {copy: part, to: other, from-offset: 1, to-offset: 4, count: 20}
            - {check: whole, equals: "paste(whole, part[1:21], 3 * unit + 4)"}
        - name: copy-rect
          steps:
            - {copy: other, to: part, region: [3, 2], from-offset: [1, 1], from-pitch: 8, to-offset: [2, 0], to-pitch: 8}
            - {check: whole, equals: "paste(paste(whole, other[9:12], unit + 2), other[17:20], unit + 10)"}
        - name: write-rect
          steps:
            - {write: part, from: array, region: [3, 2], to-offset: [1, 1], to-pitch: 8}
            - {check: whole, equals: "paste(paste(whole, array[:3], unit + 9), array[3:6], unit + 17)"}
        - name: read-rect
          steps:
            - {read: part, to: array, region: [3, 2], from-offset: [1, 1], from-pitch: 8}
            - {check: array, equals: "concat(part[9:12], part[17:20], array[6:])"}
        - name: map
          steps:
            - {map: other, as: view, access: write, offset: 3, count: 4}
            - {store: view, value: 9}
            - unmap: view
            - {check: whole, equals: "paste(whole, full(4, 9), 3 * unit + 3)"}
    let: {unit: "maximum(device.mem_base_addr_align // 32, 32)"}
    buffers:
      whole: {type: int, len: 4 * unit, fill: randbits()}
      part: {parent: whole, offset: unit, len: unit}
      other: {parent: whole, offset: 3 * unit, len: unit}
      array: {type: int, len: 32, fill: randbits(), memory: host}
    steps: $command.steps

  - name: rect-shortcuts
    description: Boxes that are packed on one side alone, or in one direction alone, are not one run of bytes.
    requires: {opencl: "1.1"}
    matrix:
      command:
        - {name: read, from: buffer, to: host, step: {read: source, to: target, <<: &box {region: [8, 4, 1 + 2 * deep],
           from-offset: [0, 0, deep], from-pitch: [w, w * h], to-offset: [0, 0, 2 * deep], to-pitch: [to_w, to_w * to_h]}}}
        - {name: write, from: host, to: buffer, step: {write: target, from: source, <<: *box}}
        - {name: copy, from: buffer, to: buffer, step: {copy: source, to: target, <<: *box}}
    steps:
      - each: [w, h, to_w, to_h]
        in: [[8, 4, 8, 4], [8, 5, 8, 4], [8, 4, 8, 5], [8, 5, 8, 5], [9, 4, 8, 4], [8, 4, 9, 4], [9, 4, 9, 4]]
        buffers:
          source: {type: short, shape: [5, h, w], fill: "randint(0, 30000)", memory: $command.from}
          target: {type: short, shape: [6, to_h, to_w], memory: $command.to}
        steps:
          - each: deep
            in: [0, 1]
            steps:
              - reset: target
              - $command.step
              - {check: target, equals: "paste(target, source[deep:1 + 3 * deep, :4, :8], (2 * deep, 0, 0))"}

  - name: rect-within
    requires: {opencl: "1.1"}
    buffers:
      x: {type: int, shape: [10, 12], fill: randbits()}
    steps:
      - {copy: x, to: x, region: [4, 3], from-offset: [1, 2], to-offset: [6, 6], from-pitch: 12, to-pitch: 12}
      - {check: x, equals: "paste(x, x[2:5, 1:5], (6, 6))"}

  - name: mappings
    description: Two at once, for each kind of buffer. What the host leaves alone is kept, and a later one is not stale.
    matrix:
      flag: [read-write, use-host-ptr, alloc-host-ptr]
    program: &bump
      source: "kernel void bump(global int *x) { x[get_global_id(0)] += 1; }"
    buffers:
      x: {type: int, len: 3000, fill: "randint(0, 1000)", flags: $flag}
    steps:
      - {launch: bump, args: [x], global: 3000}
      - {map: x, as: low, access: write, offset: 1, count: 1000}
      - {map: x, as: high, offset: 1501, count: 1000}
      - {check: high, equals: "x[1501:2501] + 1"}
      - {store: low, value: -5, offset: 990, count: 10}
      - {store: high, value: -7, count: 3}
      - unmap: low
      - unmap: high
      - {launch: bump, args: [x], global: 3000}
      - {map: x, as: again, access: read}
      - {check: again, equals: "paste(paste(x + 2, full(10, -4), 991), full(3, -6), 1501)"}
      - unmap: again

  - name: unaligned-host-memory
    description: A buffer may use host memory that is aligned only for its elements. A map brings that up to date.
    program: *bump
    steps:
      - each: start
        in: [1, 4, 1024]
        buffers:
          array: {type: int, len: 1200, fill: "randint(0, 1000)", memory: host}
          x: {parent: array, offset: start, len: 101}
        steps:
          - {launch: bump, args: [x], global: 101}
          - {map: x, as: view, access: read}
          - {check: array, equals: "paste(array, x + 1, start)"}
          - unmap: view

  - name: destructors
    description: They run once the last reference and the last command are gone, the newest first.
    requires: {opencl: "1.2"}
    buffers:
      x: {type: int, len: 64, fill: randbits()}
      z: {type: int, len: 64}
    steps:
      - {destructor: older, of: x}
      - {destructor: newer, of: x}
      - user-event: go
      - {copy: x, to: z, after: go}
      - release: x
      - sleep: 0.03
      - {called: newer, times: 0}
      - signal: go
      - {check: z, equals: x}
      - {called: older, after: newer}

  - name: reads-follow-changes
    description: A read gives what the last command left, whichever kind that was, and so does a kernel.
    requires: {opencl: "1.2"}
    matrix:
      flag: [read-write, read-only, use-host-ptr]
    program:
      source: "kernel void pass(global int *z, constant int *x) { z[get_global_id(0)] = x[get_global_id(0)]; }"
    buffers:
      x: {type: int, len: 64, fill: 1, flags: $flag}
      z: {type: int, len: 64, flags: write-only}
      fours: {type: int, len: 64, fill: 4}
      threes: {type: int, len: 64, fill: 3, memory: host}
    steps:
      - each: value
        in: [1, 2, 3, 4]
        steps:
          - {when: value == 2, steps: [{fill: x, value: 2}]}
          - {when: value == 3, steps: [{write: x, from: threes}]}
          - {when: value == 4, steps: [{copy: fours, to: x}]}
          - {launch: pass, args: [z, x], global: 64}
          - {check: z, equals: value}
          - {check: x, equals: value}
