version: 1
suite: pyopencl/wrapper
description: >-
  Buffers, and the linear commands on them. Each check is of a whole buffer, so a command that does too much fails as
  one that does too little.

anchors:
  # Odd and even ends, around the sizes at which a driver changes its way of copying.
  - &spans [[0, 0, 1], [1, 2, 3], [3, 0, 64], [0, 5, 4097], [4096, 128, 65536], [7, 13, 70001]]
  - &room 4096 + 70001 + 13

cases:
  - name: copy-buffer
    mirrors: [test_wrapper.py::test_copy_buffer]
    buffers:
      x: {type: float, len: 50000, fill: "uniform(0, 1)", flags: [read-only, copy-host-ptr]}
      z: {type: float, len: 50000, flags: write-only}
      back: {type: float, len: 50000, memory: host}
    steps:
      - {copy: x, to: z}
      - {read: z, to: back}
      - {check: back, equals: x}

  - name: transfer
    mirrors: [test_wrapper.py::test_copy_buffer]
    matrix:
      command:
        - {name: read, from: buffer, to: host, step: {read: source, to: target, <<: &span {from-offset: i, to-offset: j, count: n}}}
        - {name: write, from: host, to: buffer, step: {write: target, from: source, <<: *span}}
        - {name: copy, from: buffer, to: buffer, step: {copy: source, to: target, <<: *span}}
    buffers:
      source: {type: uchar, len: *room, fill: "randint(0, 200)", memory: $command.from}
      target: {type: uchar, len: *room, memory: $command.to}
    steps:
      - each: [i, j, n]
        in: *spans
        steps:
          - reset: target
          - $command.step
          - {check: target, equals: "paste(target, source[i:i + n], j)"}
      - {check: source, equals: source}

  - name: copy-within
    buffers:
      x: {type: int, len: 100, fill: randbits()}
    steps:
      - {copy: x, to: x, from-offset: 3, to-offset: 43, count: 40}
      - {check: x, equals: "paste(x, x[3:43], 43)"}

  - name: fill
    description: Patterns of every size that OpenCL allows.
    requires: {opencl: "1.2"}
    steps:
      - for: [T, size]
        in: [[uchar, 1], [uchar2, 2], [uchar4, 4], [uchar8, 8], [uchar16, 16], [ushort16, 32], [uint16, 64], [ulong16, 128]]
        let: {pattern: "randbits({T}, lanes({T}))"}
        buffers:
          x: {type: "{T}", len: 1100}
        steps:
          - each: [start, n]
            in: [[0, 1], [1, 1], [3, 1025], [1099, 1], [0, 1100]]
            steps:
              - reset: x
              - {fill: x, value: "pattern if {size} > 1 else pattern[0]", offset: start, count: n}
              - check: x
                equals: i = arange(1100)[:, None]; where((start <= i) & (i < start + n), pattern, reshape(x, 1100, -1))

  - name: sub-buffers
    mirrors: [test_wrapper.py::test_sub_buffers]
    program: {file: add.cl}
    let:
      unit: device.mem_base_addr_align // 8
      start: (5000 // unit + 1) * unit
      n: (20000 // unit) * unit - start
    buffers:
      whole: {type: uchar, len: 30000, fill: "randint(0, 200)"}
      part: {parent: whole, offset: start, len: n}
      back: {type: uchar, len: n, memory: host}
      floats: {type: float, len: 4 * unit, fill: "uniform(1, 2)"}
      x: {parent: floats, offset: unit, len: unit}
      z: {type: float, len: 4 * unit}
      window: {parent: z, offset: 2 * unit, len: unit}
    steps:
      - {read: part, to: back}
      - {check: back, equals: "whole[start:start + n]"}
      - {write: part, from: back, from-offset: 1, to-offset: 7, count: 100}
      - &written {check: whole, equals: "paste(whole, part[1:101], start + 7)"}
      - {map: part, as: view, access: read, offset: 7, count: 100}
      - {check: view, equals: "part[1:101]"}
      - unmap: view
      - {launch: add, args: [window, x, x], global: unit}
      - {check: z, equals: "paste(z, 2 * x, 2 * unit)"}
      - release: part
      - *written

  - name: host-pointer
    description: A buffer reports how it was made, and starts with the host's data.
    mirrors: [test_wrapper.py::test_buffer_get_host_array]
    matrix:
      how:
        - {name: use, flags: [use-host-ptr], bits: CL_MEM_USE_HOST_PTR}
        - {name: alloc, flags: [alloc-host-ptr], bits: CL_MEM_ALLOC_HOST_PTR}
        - {name: copy, flags: [copy-host-ptr], bits: CL_MEM_COPY_HOST_PTR}
        - {name: alloc-copy, flags: [alloc-host-ptr, copy-host-ptr], bits: CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR}
    program: {file: add.cl}
    buffers:
      x: {type: float, len: 25, fill: "uniform(1, 2)", flags: $how.flags}
    steps:
      - {info: CL_MEM_FLAGS, of: x, as: flags}
      - assert: flags & ~CL_MEM_READ_WRITE == $how.bits
      - {check: x, equals: x}
      - {launch: add, args: [x, x, x], global: 25}
      - {map: x, as: view, access: read}
      - {check: view, equals: 2 * x}
      - unmap: view

  - name: host-array
    description: A buffer that uses the host's memory names it, and a map brings it up to date.
    mirrors: [test_wrapper.py::test_buffer_get_host_array]
    program: {file: add.cl}
    buffers:
      array: {type: float, len: 25, fill: "uniform(1, 2)", memory: host}
      x: {parent: array}
      copied: {type: float, len: 25, fill: 0, flags: copy-host-ptr}
    steps:
      - {info: CL_MEM_HOST_PTR, of: x, is: array}
      - {info: CL_MEM_HOST_PTR, of: copied, is: null}
      - {launch: add, args: [x, x, x], global: 25}
      - {map: x, as: view, access: read}
      - {check: array, equals: 2 * array}
      - unmap: view

  - name: map
    mirrors: [test_wrapper.py::test_map_dtype]
    matrix:
      T: [ulong, uint2]
      access:
        - {name: read, reads: true, writes: false}
        - {name: write, reads: true, writes: true}
        - {name: read-write, reads: true, writes: true}
        - {name: invalidate, reads: false, writes: true}
    steps:
      - each: [total, start, n]
        in: [[1, 0, 1], [1000, 0, 999], [1000, 333, 600]]
        buffers:
          x: {type: $T, len: total, fill: randbits()}
          new: {type: $T, len: n, fill: randbits(), memory: host}
          copied: {type: $T, len: total}
        steps:
          - {map: x, as: view, access: $access.name, offset: start, count: n}
          - when: $access.reads
            steps:
              - {check: view, equals: "x[start:start + n]"}
          - when: $access.writes
            steps:
              - {store: view, value: new}
          - unmap: view
          - {copy: x, to: copied}
          - {check: copied, equals: "concat(x[:start], new, x[start + n:]) if $access.writes else x"}

  - name: migrate
    requires: {opencl: "1.2"}
    include: sum.part
    program: {file: add.cl}
    steps:
      - {migrate: [x, y], to-host: true}
      - migrate: [x, y, z]
      - {launch: add, args: [z, x, y], global: n}
      - {migrate: z, to-host: true}
      - {check: z, equals: x + y}
      - {check: x, equals: x}

  - name: many-allocations
    description: Ten buffers are alive at a time, and none shares its memory with another.
    mirrors: [test_wrapper.py::test_mempool]
    matrix:
      bytes: [64, 128]
    steps:
      - each: round
        in: arange(10)
        buffers:
          pool: {type: uchar, shape: [10, $bytes], fill: randbits(), split: true}
        steps:
          - {check: pool, equals: pool}

  - name: odd-sizes
    description: Written at once, or first by a command.
    mirrors: [test_wrapper.py::test_allocator]
    steps:
      - each: n
        in: [1, 15, 4097]
        buffers:
          immediate: {type: uchar, len: n, fill: "randint(0, 200)", flags: copy-host-ptr}
          deferred: {type: uchar, len: n, poison: false}
        steps:
          - {info: CL_MEM_SIZE, of: deferred, equals: n}
          - {copy: immediate, to: deferred}
          - {check: deferred, equals: immediate}
      - when: true
        buffers:
          empty: {type: uchar, len: 0, error: CL_INVALID_BUFFER_SIZE}

  - name: release-while-queued
    description: A buffer lasts until the commands that use it are done.
    mirrors: [test_wrapper.py::test_buffer_release]
    buffers:
      x: {type: uchar, len: 1000, fill: "randint(0, 200)"}
      z: {type: uchar, len: 1000}
    steps:
      - user-event: go
      - {copy: x, to: z, after: go}
      - release: x
      - when: true
        buffers:
          successor: {type: uchar, len: 1000, fill: 255, flags: copy-host-ptr}
        steps:
          - signal: go
          - {check: z, equals: x}

  - name: refused-transfer
    description: A command that is wrong gets the specification's error, and does nothing.
    requires: {opencl: "1.2"}
    matrix:
      mistake:
        - {name: read-past-end, step: {read: x, to: array, from-offset: 1, count: 64, error: CL_INVALID_VALUE}}
        - {name: write-past-end, step: {write: x, from: array, to-offset: 1, count: 64, error: CL_INVALID_VALUE}}
        - {name: copy-past-end, step: {copy: sealed, to: x, to-offset: 1, error: CL_INVALID_VALUE}}
        - {name: fill-past-end, step: {fill: x, value: 0, offset: 60, count: 5, error: CL_INVALID_VALUE}}
        - {name: map-past-end, step: {map: x, as: view, offset: 60, count: 5, error: CL_INVALID_VALUE}}
        - {name: overlap, step: {copy: x, to: x, to-offset: 9, count: 10, error: CL_MEM_COPY_OVERLAP}}
        - {name: no-host-access, step: {read: sealed, to: array, error: CL_INVALID_OPERATION}}
    buffers:
      x: {type: int, len: 64, fill: randbits()}
      sealed: {type: int, len: 64, fill: 0, flags: host-no-access}
      array: {type: int, len: 64, memory: host}
    steps:
      - $mistake.step
      - {check: x, equals: x}
      - {check: array, equals: array}

  - name: device-address
    mirrors: [test_wrapper.py::test_buffer_device_address_ext]
    program:
      source: |
        kernel void by_pointer(global int *x, int step) { *x += step; }
        kernel void by_number(ulong address, int step) { *(global int *)address += step; }
    buffers:
      x: {type: int, len: 1, fill: 1, memory: addressed}
    steps:
      - {launch: by_pointer, args: [x, {type: int, value: 10}], global: 1}
      - {launch: by_pointer, args: [{address: x}, {type: int, value: 100}], global: 1}
      - {launch: by_number, args: [{address: x, type: ulong}, {type: int, value: 1000}], global: 1}
      - {check: x, equals: 1111}
