version: 1
suite: pyopencl/wrapper
description: >-
  Events, markers, barriers, callbacks and threads. A user event holds work back, so that a driver that does not wait
  is caught every time, and not just when it is slow.

anchors:
  - &pause {sleep: 0.03}
  - &still-waiting
    when: true
    steps:
      - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: done, as: status}
      - {assert: status > CL_RUNNING, message: a command waits for its events}
  - &complete {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: done, equals: CL_COMPLETE}
  - &second-thread-signals
    when: thread == 1
    steps: [*pause, signal: go]

cases:
  - name: wait-list
    description: Each kind of command waits for every event of its list, and then says what it was.
    mirrors: [test_wrapper.py::test_enqueue_barrier_marker, test_wrapper.py::test_user_event]
    requires: {opencl: "1.2"}
    matrix:
      command:
        - name: launch
          type: NDRANGE_KERNEL
          step: {launch: add, args: [z, x, x], global: 64, <<: &held {after: [first, second], event: done, blocking: false}}
          result: {check: z, equals: 2 * x}
        - {name: read, type: READ_BUFFER, step: {read: x, to: array, <<: *held}, result: &read {check: array, equals: x}}
        - {name: write, type: WRITE_BUFFER, step: {write: z, from: array, <<: *held}, result: &written {check: z, equals: array}}
        - {name: copy, type: COPY_BUFFER, step: {copy: x, to: z, <<: *held}, result: &copied {check: z, equals: x}}
        - {name: read-rect, type: READ_BUFFER_RECT, step: {read: x, to: array, region: [8, 8], <<: *held}, result: *read}
        - {name: write-rect, type: WRITE_BUFFER_RECT, step: {write: z, from: array, region: [8, 8], <<: *held}, result: *written}
        - {name: copy-rect, type: COPY_BUFFER_RECT, step: {copy: x, to: z, region: [8, 8], <<: *held}, result: *copied}
        - {name: fill, type: FILL_BUFFER, step: {fill: z, value: 3, <<: *held}, result: {check: z, equals: 3}}
        - {name: map, type: MAP_BUFFER, step: {map: x, as: view, access: read, <<: *held}, result: {check: view, equals: x}}
        - {name: migrate, type: MIGRATE_MEM_OBJECTS, step: {migrate: x, <<: *held}, result: &untouched {check: x, equals: x}}
        - {name: marker, type: MARKER, step: {marker: main, after: [first, second], event: done}, result: *untouched}
        - {name: barrier, type: BARRIER, step: {barrier: main, after: [first, second], event: done}, result: *untouched}
    program: {file: add.cl}
    steps:
      - for: [early, late]
        in: [[first, second], [second, first]]
        buffers:
          x: {type: float, len: 64, fill: "uniform(1, 2)"}
          z: {type: float, len: 64}
          array: {type: float, len: 64, fill: "uniform(5, 6)", memory: host}
        steps:
          - user-event: first
          - user-event: second
          - $command.step
          - flush: main
          - signal: "{early}"
          - *pause
          - *still-waiting
          - signal: "{late}"
          - wait: done
          - *complete
          - $command.result
      - {info: CL_EVENT_COMMAND_TYPE, of: done, equals: CL_COMMAND_$command.type}

  - name: across-queues
    description: A chain of commands that only events keep in order, enqueued before its first can start.
    mirrors: [test_wrapper.py::test_enqueue_barrier_marker]
    matrix:
      out_of_order: [false, true]
    include: sum.part
    program: {file: add.cl}
    queues:
      main: &queue {out-of-order: $out_of_order}
      second: *queue
      third: *queue
    buffers:
      w: {type: float, len: n}
      back: {type: float, len: n, memory: host}
    steps:
      - user-event: go
      - {copy: x, to: w, after: go, event: copied}
      - {launch: add, args: [z, w, y], global: n, queue: second, after: copied, event: added}
      - {read: z, to: back, queue: third, after: added, event: done, blocking: false}
      - flush: [third, second, main]
      - *pause
      - signal: go
      - wait: done
      - {check: back, equals: x + y}

  - name: marker-and-barrier
    description: With no list, both wait for all that came before; a barrier holds back all that follows.
    mirrors: [test_wrapper.py::test_enqueue_barrier_marker]
    requires: {opencl: "1.2"}
    matrix:
      out_of_order: [false, true]
    queues:
      main: {out-of-order: $out_of_order}
    buffers:
      x: {type: int, len: 1000, fill: 0}
      z: {type: int, len: 1000}
      unrelated: {type: int, len: 1000}
    steps:
      - marker: main
      - barrier: main
      - user-event: go
      - {fill: x, value: 7, after: go}
      - {marker: main, event: done}
      - flush: main
      - *pause
      - *still-waiting
      - barrier: main
      - {fill: unrelated, value: 1, event: done}
      - {copy: x, to: z}
      - flush: main
      - *pause
      - *still-waiting
      - signal: go
      - {check: z, equals: 7}
      - {check: unrelated, equals: 1}

  - name: wait-for-events
    description: clWaitForEvents returns when the last of its events is complete, wherever that is in the list.
    mirrors: [test_wrapper.py::test_wait_for_events]
    requires: {opencl: "1.2"}
    queues: {side: {}}
    steps:
      - for: [one, other]
        in: [[ready, done], [done, ready]]
        steps:
          - user-event: go
          - {marker: side, event: ready}
          - {marker: main, after: go, event: done}
          - threads: 2
            steps:
              - *second-thread-signals
              - when: thread == 0
                steps: [wait: ["{one}", "{other}"], *complete]

  - name: blocks
    description: A call that blocks does so until another thread lets the work go.
    mirrors: [test_wrapper.py::test_user_event]
    matrix:
      call:
        - {name: wait, step: {wait: done}}
        - {name: finish, step: {finish: main}}
        - {name: read, step: {read: z, to: back}}
        - {name: map, step: {map: z, as: view, access: read}}
    include: sum.part
    program: {file: add.cl}
    buffers:
      back: {type: float, len: n, memory: host}
    steps:
      - user-event: go
      - {launch: add, args: [z, x, y], global: n, after: go, event: done}
      - threads: 2
        steps:
          - *second-thread-signals
          - when: thread == 0
            steps: [$call.step, *complete]
      - {check: z, equals: x + y}

  - name: user-event
    mirrors: [test_wrapper.py::test_user_event]
    steps:
      - user-event: go
      - {info: CL_EVENT_COMMAND_TYPE, of: go, equals: CL_COMMAND_USER}
      - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: go, equals: CL_SUBMITTED}
      - {info: CL_EVENT_COMMAND_QUEUE, of: go, is: null}
      - threads: 2
        steps:
          - *second-thread-signals
          - when: thread == 0
            steps:
              - wait: go
              - {info: CL_EVENT_COMMAND_EXECUTION_STATUS, of: go, equals: CL_COMPLETE}
      - {signal: go, error: CL_INVALID_OPERATION}

  - name: callback
    mirrors: [test_wrapper.py::test_event_set_callback]
    include: sum.part
    program: {file: add.cl}
    steps:
      - user-event: go
      - {launch: add, args: [z, x, y], global: n, after: go, event: done}
      - {callback: one, of: done}
      - {callback: another, of: done}
      - flush: main
      - *pause
      - {called: one, times: 0}
      - signal: go
      - finish: main
      - called: one
      - called: another
      - {callback: late, of: done}
      - called: late
      - {check: z, equals: x + y}
      - called: one

  - name: two-contexts-two-threads
    mirrors: [test_wrapper.py::test_threaded_nanny_events]
    requires: {opencl: "1.2"}
    steps:
      - threads: 2
        contexts: {main: {}}
        buffers:
          x: {type: float, len: 10}
          back: {type: float, len: 10, memory: host}
        steps:
          - each: i
            in: arange(200)
            steps:
              - {fill: x, value: 1000 * thread + i}
              - {read: x, to: back, blocking: false, event: done}
              - wait: done
              - {check: back, equals: 1000 * thread + i}

  - name: one-program-four-threads
    mirrors: [test_wrapper.py::test_threaded_nanny_events]
    program: {file: add.cl}
    steps:
      - threads: 4
        include: sum.part
        let: {n: 500}
        queues: {main: {}}
        steps:
          - each: i
            in: arange(10)
            steps:
              - {launch: add, args: [x, x, x], global: n}
          - {check: x, equals: 1024 * x}
