version: 1
suite: stack/runtime
description: Commands start no sooner, and calls return no sooner, than they should. A user event holds the work back.

anchors:
  - &pause {sleep: 0.03}
  - &plain {type: int4, shape: [4, 4]}
  - &image {<<: *plain, image: 2d}
  - &svm {<<: *plain, memory: svm}
  - &host {<<: *plain, memory: host}
  - &plain-data {<<: *plain, fill: randbits()}
  - &image-data {<<: *image, fill: randbits()}
  - &svm-data {<<: *svm, fill: randbits()}
  - &host-data {<<: *host, fill: randbits()}
  # What a command writes here too soon may show in `array`.
  - &watched {parent: array}
  - &rect {region: [4, 4]}
  - &read {read: source, to: array}
  - &write {write: target, from: source}
  - &copy {copy: source, to: target}
  - &held {after: [one, late, two], event: done, blocking: false}
  - &in-array {check: array, equals: source}
  - &in-target {check: target, equals: source}
  - &still-waiting
    when: true
    steps:
      - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: done, as: status}
      - {assert: status > CL_RUNNING, message: a command waits}

cases:
  - name: held-back
    description: Until the middle event of its list is complete, a command neither says that it runs nor has an effect.
    requires: {opencl: "1.2"}
    matrix:
      command:
        - {name: launch, from: *plain-data, to: *watched, step: {launch: pass, args: [target, source], global: 16, <<: *held}, result: *in-target}
        - {name: read, from: *plain-data, to: *plain, step: {<<: [*read, *held]}, result: *in-array}
        - {name: read-rect, from: *plain-data, to: *plain, step: {<<: [*read, *rect, *held]}, result: *in-array}
        - {name: read-image, from: *image-data, to: *plain, step: {<<: [*read, *held]}, result: *in-array}
        - {name: write, from: *host-data, to: *watched, step: {<<: [*write, *held]}, result: *in-target}
        - {name: write-rect, from: *host-data, to: *watched, step: {<<: [*write, *rect, *held]}, result: *in-target}
        - {name: write-image, from: *host-data, to: *image, step: {<<: [*write, *held]}, result: *in-target}
        - {name: copy, from: *plain-data, to: *watched, step: &held-copy {<<: [*copy, *held]}, result: *in-target}
        - {name: copy-rect, from: *plain-data, to: *watched, step: {<<: [*held-copy, *rect]}, result: *in-target}
        - {name: copy-image, from: *image-data, to: *image, step: *held-copy, result: *in-target}
        - {name: image-to-buffer, from: *image-data, to: *watched, step: *held-copy, result: *in-target}
        - {name: buffer-to-image, from: *plain-data, to: *image, step: *held-copy, result: *in-target}
        - {name: copy-svm, from: *svm-data, to: *svm, step: *held-copy, result: *in-target}
        - {name: fill, from: *plain-data, to: *watched, step: &fill {fill: target, value: [1, 2, 3, 4], <<: *held},
           result: &filled {check: target, equals: [1, 2, 3, 4]}}
        - {name: fill-image, from: *plain-data, to: *image, step: *fill, result: *filled}
        - {name: fill-svm, from: *plain-data, to: *svm, step: *fill, result: *filled}
        - {name: map-image, from: *image-data, to: *plain, step: &map {map: source, as: view, access: read, <<: *held},
           result: &mapped {check: view, equals: source}}
        - {name: map-svm, from: *svm-data, to: *plain, step: *map, result: *mapped}
    program: &pass
      source: |
        kernel void pass(global int4 *z, global const int4 *x) { z[get_global_id(0)] = x[get_global_id(0)]; }
    buffers:
      array: *host
      source: $command.from
      target: $command.to
    steps:
      - user-event: one
      - user-event: late
      - user-event: two
      - $command.step
      - flush: main
      - signal: one
      - signal: two
      - *pause
      - *still-waiting
      - {check: array, equals: array}
      - signal: late
      - wait: done
      - $command.result

  - name: held-unmap
    buffers:
      x: {type: int, len: 64}
    steps:
      - {map: x, as: view, access: write}
      - {store: view, value: arange(64)}
      - user-event: go
      - {unmap: view, after: go, event: done}
      - flush: main
      - *pause
      - *still-waiting
      - signal: go
      - {check: x, equals: arange(64)}

  - name: long-wait-list
    description: Each of twelve events is in turn the last to complete.
    requires: {opencl: "1.2"}
    buffers:
      x: {type: int, len: 4}
      z: {type: int, len: 4}
    steps:
      - for: late
        in: &twelve [a, b, c, d, e, f, g, h, i, j, k, l]
        steps:
          - {for: name, in: *twelve, steps: [user-event: "event_{name}"]}
          - copy: x
            to: z
            event: done
            after: [event_a, event_b, event_c, event_d, event_e, event_f, event_g, event_h, event_i, event_j, event_k, event_l]
          - flush: main
          - for: name
            in: *twelve
            let: {a: 0, b: 1, c: 2, d: 3, e: 4, f: 5, g: 6, h: 7, i: 8, j: 9, k: 10, l: 11}
            steps:
              - {when: "{name} != {late}", steps: [signal: "event_{name}"]}
          - sleep: 0.01
          - *still-waiting
          - signal: event_{late}
          - wait: done

  - name: in-order
    description: In a queue that is in order, a command with no events waits for those before it, though they share no memory.
    requires: {opencl: "1.2"}
    matrix:
      command:
        - {name: launch, from: *plain-data, step: {launch: pass, args: [target, source], global: 16, no-event: true}, result: *in-target}
        - {name: read, from: *plain-data, step: {<<: *read, blocking: false}, result: *in-array}
        - {name: write, from: *host-data, step: {<<: *write, blocking: false}, result: *in-target}
        - {name: copy, from: *plain-data, step: *copy, result: *in-target}
        - {name: fill, from: *plain-data, step: {fill: target, value: [1, 2, 3, 4]}, result: *filled}
    program: *pass
    buffers:
      array: *host
      source: $command.from
      target: *watched
      unrelated: *plain
      also_unrelated: *plain
    steps:
      - user-event: go
      - {fill: unrelated, value: 1, after: go}
      - $command.step
      - {fill: also_unrelated, value: 2, event: done}
      - flush: main
      - *pause
      - *still-waiting
      - {check: array, equals: array}
      - signal: go
      - wait: done
      - $command.result

  - name: failed-event
    description: >-
      A user event that ends in an error says so. No command waits for it, since the specification leaves a context
      to the driver once a command in it has failed.
    requires: {opencl: "1.1"}
    steps:
      - user-event: go
      - {signal: go, status: -1000}
      - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: go, equals: -1000}
      - {wait: go, error: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}

  - name: blocking-read
    description: The data is there when the call returns, with a wait list or without.
    requires: {opencl: "1.2"}
    matrix:
      call:
        - {name: buffer, from: *plain, step: {<<: [*read, &listed {after: filled}]}, bare: *read}
        - {name: rect, from: *plain, step: {<<: [*read, *rect, *listed]}, bare: {<<: [*read, *rect]}}
        - {name: image, from: *image, step: {<<: [*read, *listed]}, bare: *read}
        - {name: svm, from: *svm, step: {<<: [&svm-read {copy: source, to: array}, *listed]}, bare: *svm-read}
    buffers:
      source: $call.from
      array: *host
    steps:
      - each: listed
        in: [0, 1]
        steps:
          - user-event: go
          - {fill: source, value: [listed, 2, 3, 4], after: go, event: filled}
          - threads: 2
            steps:
              - &second-thread-signals {when: thread == 1, steps: [*pause, signal: go]}
              - {when: thread == 0 and listed, steps: [$call.step, &arrived {check: array, equals: [listed, 2, 3, 4]}]}
              - {when: thread == 0 and not listed, steps: [$call.bare, *arrived]}

  - name: blocking-write
    description: The host may change its memory as soon as the call returns.
    requires: {opencl: "1.2"}
    matrix:
      call:
        - {name: buffer, to: *plain, step: *write}
        - {name: rect, to: *plain, step: {<<: [*write, *rect]}}
        - {name: image, to: *image, step: *write}
        - {name: svm, to: *svm, step: *copy}
    buffers:
      source: *host-data
      target: $call.to
    steps:
      - user-event: go
      - {barrier: main, after: go}
      - threads: 2
        steps:
          - *second-thread-signals
          - {when: thread == 0, steps: [$call.step, {store: source, value: 0}]}
      - *in-target

  - name: profiling-clock
    description: Times are in nanoseconds, so a pause between two commands shows in full.
    program: *pass
    queues:
      main: {profiling: true}
    buffers:
      x: *plain-data
      z: *plain
    steps:
      - {launch: pass, args: [z, x], global: 16, event: first}
      - wait: first
      - sleep: 0.1
      - {launch: pass, args: [z, x], global: 16, event: second}
      - wait: second
      - {info: CL_PROFILING_COMMAND_END, of: first, as: ended}
      - {info: CL_PROFILING_COMMAND_START, of: second, as: started}
      - assert: started - ended >= 0.9e8
      - user-event: go
      - {launch: pass, args: [z, x], global: 16, after: go, event: held}
      - sleep: 0.1
      - signal: go
      - wait: held
      - {info: CL_PROFILING_COMMAND_START, of: held, as: released}
      - {assert: released - started >= 0.9e8, message: a command starts when it runs and not when it is queued}
