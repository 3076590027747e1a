version: 1
suite: pyopencl/array
description: >
  Chains of array operations that only events keep in order. A user event holds back the head of each chain until all
  of it is enqueued, so a command that does not wait reads poison.

anchors:
  - &n {type: long, value: n}
  - &zero {type: long, value: 0}
  - &grid {global: "wg * clip((n + wg - 1) // wg, 1, 250)", local: wg}
  - &elementwise {files: [common.cl, elementwise.cl], defines: {T: float}}
  - &power {files: [common.cl, power.cl]}
  - &reductions {files: [common.cl, reductions.cl], defines: {T: float, R: float, FLOATING: 1}}
  - &group >
    min([64, kernel.main.add.max_local_size, kernel.main.affine.max_local_size,
    kernel.power.array_to_scalar.max_local_size])
  - &out-of-order {main: {out-of-order: true}}
  - &pause {sleep: 0.01}
  # z = x + x ** 5 + 1, which ends with the event `ready`.
  - &polynomial-buffers
    x: {type: float, len: n, fill: uniform()}
    fifth: {type: float, len: n}
    partial: {type: float, len: n}
    z: {type: float, len: n}
    back: &host {type: float, len: n, memory: host}
  - &raise {<<: *grid, launch: power.array_to_scalar, args: [fifth, x, {type: float, value: 5}, *n], after: go, event: raised}
  - &add {<<: *grid, launch: add, args: [partial, x, fifth, *n], after: raised, event: added}
  - &add-one
    <<: *grid
    launch: affine
    args: [z, *zero, partial, *zero, {type: float, value: 1}, {type: float, value: 1}, *n]
    after: added
    event: ready
  # The power is below 1, and each of two sums below 4 is rounded.
  - &polynomial {check: back, equals: x + x ** 5 + 1, abs: (spec(pow) + 2) * epsilon()}

defaults:
  matrix:
    size:
      - {name: small, n: [1, wg, wg + 1, 1001]}
      - {name: large, n: [10 ** 6]}
  programs: {main: *elementwise, power: *power}
  let: {wg: *group}

cases:
  - name: read-async
    description: A read that does not block waits for the kernels before it, and for a user event.
    mirrors: [test_array.py::test_get_async]
    steps:
      - each: n
        in: $size.n
        buffers: {<<: *polynomial-buffers, late: *host}
        steps:
          - user-event: go
          - *raise
          - *add
          - *add-one
          - {read: z, to: back, blocking: false, after: ready, event: arrived}
          - signal: go
          - wait: arrived
          - *polynomial
          - user-event: allowed
          - {read: z, to: late, blocking: false, after: [ready, allowed], event: arrived_late}
          - *pause
          - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: arrived_late, as: status}
          - signal: allowed
          - wait: arrived_late
          - {assert: status > CL_COMPLETE, message: a read waits for its user event}
          - {check: late, equals: got.back}

  - name: out-of-order-read
    mirrors: [test_array.py::test_outoforderqueue_get]
    queues: *out-of-order
    steps:
      - each: n
        in: $size.n
        buffers: *polynomial-buffers
        steps:
          - user-event: go
          - *raise
          - *add
          - *add-one
          - *pause
          - signal: go
          - {read: z, to: back, after: ready}
          - *polynomial

  - name: out-of-order-copy
    description: A copy waits for two kernels, and a third waits for the copy.
    mirrors: [test_array.py::test_outoforderqueue_copy]
    queues: *out-of-order
    steps:
      - each: n
        in: $size.n
        buffers:
          x: {type: float, len: n, fill: uniform()}
          y: {type: float, len: n}
          z: {type: float, len: n}
        steps:
          - user-event: go
          - {<<: *grid, launch: power.array_to_scalar, args: [y, x, {type: float, value: 2}, *n], after: go, event: squared}
          - <<: *grid
            launch: affine
            args: [y, *zero, y, *zero, {type: float, value: 1}, {type: float, value: -7}, *n]
            after: squared
            event: lowered
          - {copy: y, to: z, after: lowered, event: copied}
          - <<: *grid
            launch: affine
            args: [z, *zero, z, *zero, {type: float, value: 10}, {type: float, value: 0}, *n]
            after: copied
          - *pause
          - signal: go
          - finish: main
          # The square is below 1, where an ULP is at most half an epsilon; the difference is rounded once, below 8.
          - {check: y, equals: x * x - 7, abs: (spec(pow) / 2 + 2) * epsilon()}
          - {check: z, equals: 10 * got.y}
          - when: n > 1000
            steps:
              - {assert: mean(abs(got.z - 10 * (x * x - 7))) < 1e-5, message: the mean error is within pyopencl's limit}

  - name: out-of-order-indexing
    description: Two branches of work meet in a scatter. A tenth of the elements are moved.
    mirrors: [test_array.py::test_outoforderqueue_indexing]
    queues: *out-of-order
    programs:
      main: *elementwise
      integers: {<<: *elementwise, defines: {T: int}}
      indexing: {files: [common.cl, indexing.cl], defines: {T: float}}
    let:
      wg: >
        min([64, kernel.main.multiply.max_local_size, kernel.main.affine.max_local_size,
        kernel.integers.affine.max_local_size, kernel.indexing.take.max_local_size, kernel.indexing.put.max_local_size])
    steps:
      - each: n
        in: $size.n
        let: {moved: (n + 9) // 10, gap: n // 100}
        buffers:
          # Sums and squares of these are exact.
          x: {type: float, len: n, fill: "randint(0, 512) / 512"}
          places: {type: int, len: moved, fill: n * 8 // 10 + permutation(moved)}
          # Valid places from the start, so that running too early gives a wrong answer and not a crash.
          sources: {type: int, len: moved, fill: arange(moved)}
          targets: {type: int, len: moved, fill: arange(moved)}
          squares: {type: float, len: n}
          eightfold: {type: float, len: n}
          taken: {type: float, len: moved}
          z: {type: float, len: n}
        steps:
          - user-event: go
          - {<<: *grid, launch: multiply, args: [squares, x, x, *n], after: go, event: squared}
          - for: [indices, sign]
            in: [[sources, -1], [targets, 1]]
            steps:
              - <<: *grid
                launch: integers.affine
                args: ["{indices}", *zero, places, *zero, {type: int, value: 1}, {type: int, value: "{sign} * gap"},
                       &moved {type: long, value: moved}]
                after: go
                event: "{indices}_known"
          - {<<: *grid, launch: indexing.take, args: [taken, squares, sources, *moved], after: [squared, sources_known], event: gathered}
          - <<: *grid
            launch: affine
            args: [taken, *zero, taken, *zero, {type: float, value: 1}, {type: float, value: -10}, *moved]
            after: gathered
            event: lowered
          - <<: *grid
            launch: affine
            args: [z, *zero, x, *zero, {type: float, value: -1}, {type: float, value: 10}, *n]
            after: go
            event: drafted
          - <<: *grid
            launch: affine
            args: [eightfold, *zero, x, *zero, {type: float, value: 8}, {type: float, value: 0}, *n]
            event: scaled
          - {copy: eightfold, to: z, after: [scaled, drafted], event: overwritten}
          - <<: *grid
            launch: indexing.put
            args: [z, taken, {type: int, value: 1}, targets, *moved]
            after: [overwritten, targets_known, lowered]
          - *pause
          - signal: go
          - finish: main
          - {check: z, equals: "put(8 * x, places + gap, x[places - gap] ** 2 - 10)"}

  - name: out-of-order-reductions
    description: Three reductions in flight at once. The values are 0 or 1 but for one 10 near the end, so sums are exact.
    mirrors: [test_array.py::test_outoforderqueue_reductions]
    queues: *out-of-order
    programs:
      main: *reductions
      elementwise: *elementwise
    let:
      wg: >
        min([64, kernel.main.reduce.max_local_size, kernel.main.conclude.max_local_size,
        kernel.elementwise.affine.max_local_size, kernel.elementwise.below.max_local_size])
    steps:
      - each: n
        in: $size.n
        let: {groups: "clip((n + wg - 1) // wg, 1, 250)"}
        buffers:
          values: {type: float, len: n, fill: "where(arange(n) == n * 8 // 10, 10, randint(0, 2))", memory: host}
          x: {type: float, len: n}
          rest: {type: float, len: n}
          low: {type: float, len: n}
          partial_sum: &partials {type: float, len: groups}
          partial_dot: *partials
          partial_all: *partials
          z_sum: &result {type: float, len: 2}
          z_dot: *result
          z_all: *result
        steps:
          - user-event: go
          - {write: x, from: values, blocking: false, after: go, event: x_ready}
          - <<: *grid
            launch: elementwise.affine
            args: [rest, *zero, x, *zero, {type: float, value: -1}, {type: float, value: 3}, *n]
            after: x_ready
            event: rest_ready
          - {<<: *grid, launch: elementwise.below, args: [low, x, {type: float, value: 5}, *n], after: x_ready, event: low_ready}
          # Each operation with its number in reductions.cl, its operands and its neutral element.
          - for: [op, number, a, b, neutral]
            in: [[sum, 2, x, x, 0], [dot, 3, x, rest, 0], [all, 1, low, low, 1]]
            steps:
              - <<: *grid
                launch: reduce
                args: ["partial_{op}", &op {type: int, value: "{number}"}, "{a}", "{b}", *n, &shared {local: float, len: wg}]
                after: "{b}_ready"
                event: reduced
              - launch: conclude
                args: ["z_{op}", *op, "partial_{op}", {type: long, value: groups}, {type: float, value: "{neutral}"}, *shared]
                global: wg
                local: wg
                after: reduced
          - *pause
          - signal: go
          - finish: main
          - {check: z_sum, equals: sum(values)}
          - {check: z_dot, equals: sum(values * (3 - values))}
          - {check: z_all, equals: 0}
          - {check: low, equals: values < 5}

  - name: copy-on-second-queue
    description: Copies on the array's own queue and on another, compared on the device by a reduction and on the host.
    mirrors: [test_array.py::test_copy]
    matrix:
      size:
        - {name: small, n: [1, wg, wg + 1, 100]}
        - {name: large, n: [100003]}
    queues: {side: {}}
    programs:
      main: {<<: *reductions, defines: {T: int, R: int, FLOATING: 0}}
      elementwise: {<<: *elementwise, defines: {T: int}}
    let:
      wg: >
        min([64, kernel.main.reduce.max_local_size, kernel.main.conclude.max_local_size,
        kernel.elementwise.subtract.max_local_size])
    steps:
      - each: n
        in: $size.n
        let: {groups: "clip((n + wg - 1) // wg, 1, 250)"}
        steps:
          - for: Q
            in: [main, side]
            buffers:
              values: {type: int, len: n, fill: randbits()}
              x: {type: int, len: n}
              twin: {type: int, len: n}
              differences: {type: int, len: n}
              partials: {type: int, len: groups}
              differs: {type: int, len: 2}
            steps:
              - user-event: go
              - {copy: values, to: x, after: go, event: made}
              - {copy: x, to: twin, queue: "{Q}", after: made, event: copied}
              - {<<: *grid, launch: elementwise.subtract, args: [differences, x, *zero, twin, *zero, *n], after: copied}
              # Operation 0 is `any`.
              - <<: *grid
                launch: reduce
                args: [partials, &any {type: int, value: 0}, differences, differences, *n, &flags {local: int, len: wg}]
              - launch: conclude
                args: [differs, *any, partials, {type: long, value: groups}, {type: int, value: 0}, *flags]
                global: wg
                local: wg
              - *pause
              - signal: go
              # A queue's event can be relied on from another queue only after a flush.
              - flush: main
              - flush: "{Q}"
              - {check: twin, equals: values}
              - {check: differs, equals: 0}

  - name: many-events
    description: >
      Seven operations, each with an event, then 1,010 fills with a wait now and then. Each fill starts one element
      after the last, so that one lost or out of turn shows.
    mirrors: [test_array.py::test_event_management]
    matrix: {}
    let:
      n: 50
      fills: 1010
      wg: >
        min([64, kernel.main.add.max_local_size, kernel.main.multiply.max_local_size, kernel.main.affine.max_local_size,
        kernel.main.scalar_over.max_local_size, kernel.main.over_scalar.max_local_size, kernel.main.fill.max_local_size,
        kernel.power.array_to_scalar.max_local_size, kernel.power.scalar_to_array.max_local_size])
    buffers:
      x: {type: float, len: n, fill: "uniform(0.1, 1)"}
      sums: &each-result {type: float, len: n}
      products: *each-result
      doubled: *each-result
      inverses: *each-result
      halves: *each-result
      squares: *each-result
      exponentials: *each-result
      trail: {type: float, len: fills + n - 1}
    steps:
      - {<<: *grid, launch: add, args: [sums, x, x, *n], event: e1}
      - {<<: *grid, launch: multiply, args: [products, x, x, *n], event: e2}
      - {<<: *grid, launch: affine, args: [doubled, *zero, x, *zero, &two {type: float, value: 2}, {type: float, value: 0}, *n], event: e3}
      - {<<: *grid, launch: scalar_over, args: [inverses, x, *two, *n], event: e4}
      - {<<: *grid, launch: over_scalar, args: [halves, x, *two, *n], event: e5}
      - {<<: *grid, launch: power.array_to_scalar, args: [squares, x, *two, *n], event: e6}
      - {<<: *grid, launch: power.scalar_to_array, args: [exponentials, x, *two, *n], event: e7}
      - wait: [e1, e2, e3, e4, e5, e6, e7]
      - for: E
        in: [e1, e2, e3, e4, e5, e6, e7]
        steps: [{info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: "{E}", equals: CL_COMPLETE}]
      - {check: sums, equals: x + x}
      - {check: products, equals: x * x}
      - {check: doubled, equals: 2 * x}
      - {check: inverses, equals: 2 / x, ulp: spec(divide)}
      - {check: halves, equals: x / 2, ulp: spec(divide)}
      - {check: squares, equals: x * x, ulp: spec(pow)}
      - {check: exponentials, equals: 2 ** x, ulp: spec(pow)}
      - each: k
        in: arange(fills)
        steps:
          - {<<: *grid, launch: fill, args: [trail, {type: long, value: k}, {type: float, value: k}, *n], event: filled}
          - when: k % 100 == 99
            steps:
              - wait: filled
              - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: filled, equals: CL_COMPLETE}
      - {check: trail, equals: "minimum(arange(fills + n - 1), fills - 1)"}
