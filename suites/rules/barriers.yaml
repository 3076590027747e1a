# Faults in control flow around barriers. Each kernel is clean under Oclgrind's race detector, and right on rusticl and Intel's CPU runtime.
version: 1
rules:
  - cases: "stack/compiler::return-and-barrier"
    when: &pocl {platform: Portable Computing Language, type: cpu}
    seen: ["3.1", "5.0", "6.0", "7.1"]
    xfail: fail
    step: check z
    round: {kernel: [inside_branch, inside_flag]}
    # Each wrong value is an input, the size of the group, or what z was filled with.
    at-most: {error: 1000}
    reason: Where a branch between two barriers holds a return that nobody takes, every work-item goes the way of the first.
    bug: https://github.com/pocl/pocl/commit/ab3ed1cd

  - cases:
      - "stack/compiler::return-and-barrier"
      - "stack/compiler::kept-over-barrier"
      - "stack/compiler::barrier-in-branch"
    when: *pocl
    seen: "7.1"
    xfail: fail
    step: check z
    round: {kernel: [whole_group, declared, argument, in_global, in_switch, divergent_between]}
    at-most: {fraction: 0.2}
    reason: &changed A value that was read before a barrier is read again after it, when another work-item has changed it.
    bug: &read-again https://github.com/pocl/pocl/commit/d7c16d77

  # Here every second work-item meets the fault: each one that runs after its neighbour.
  - cases: "stack/compiler::kept-over-barrier"
    when: {<<: *pocl, architecture: [riscv64, s390x]}
    seen: "7.1"
    xfail: fail
    step: check z
    round: {kernel: [declared, in_global]}
    at-most: {elements: 33, error: 999}
    reason: *changed
    bug: *read-again

  - cases: "stack/compiler::kept-over-barrier"
    when: *pocl
    seen: "7.1"
    xfail: fail
    step: check z
    round: {kernel: in_private}
    at-most: {error: 1002000}
    reason: An element of a private array that was read before a barrier is read again after it, when it has changed.
    bug: *read-again

  - cases: "stack/compiler::barriers-in-sequence"
    when: *pocl
    seen: "7.1"
    xfail: fail
    step: check z
    # Only the value that was exchanged is wrong.
    at-most: {error: 999}
    reason: A neighbour's value is read again after the barrier, when the array holds something else.
    bug: *read-again

  - cases: "stack/compiler::barriers-in-sequence"
    when: *pocl
    seen: "3.1"
    fixed: "5.0"
    xfail: fail
    step: check z
    # The greatest that the sums can be.
    at-most: {error: 16100000}
    reason: A tree of sums whose stride doubles leaves most of its terms out.

  - cases: "stack/compiler::trees"
    when: *pocl
    seen: ["3.1", "5.0"]
    fixed: "6.0"
    xfail: fail
    step: check z
    round: {kernel: doubling}
    at-most: {error: 1000000}
    reason: A tree of minima and maxima whose stride doubles leaves the first work-item's own values.
    bug: https://github.com/pocl/pocl/commit/3e1ffa15

  - cases: "stack/compiler::barrier-in-branch"
    when: *pocl
    seen: ["5.0", "6.0"]
    fixed: "7.1"
    xfail: crash
    stage: launch
    round: {kernel: [both_arms, in_switch]}
    reason: >-
      The compiler dies where two ways through a kernel both lead through barriers. A build with assertions says
      "Cannot add context restore for a PHI node at the region entry".

  - cases: "stack/compiler::barrier-after-first-round"
    when: *pocl
    seen: "5.0"
    fixed: "6.0"
    xfail: crash
    stage: launch
    message: SIG(SEGV|ABRT)
    reason: The compiler crashes on a loop whose first round takes another way than the later ones, which hold a barrier.
    bug: https://github.com/pocl/pocl/commit/59160ab3

  # conda-forge's build of 7.1 has it right.
  - cases: "stack/compiler::barrier-after-first-round"
    when: *pocl
    seen: 7.1+debian
    xfail: fail
    step: check z
    at-most: {elements: 10, error: 2000}
    reason: What the last busy work-item stores in its private array, at an index known only at run time, is lost.

  - cases: "stack/compiler::barrier-unoptimised"
    when: *pocl
    seen: ["5.0", "6.0"]
    fixed: "7.1"
    xfail: crash
    stage: build
    log: isGVarUsedByFunction
    strict: false
    reason: A build of PoCL with assertions aborts on a local array that its kernel does not use.
    bug: https://github.com/pocl/pocl/commit/25a80099

  - cases: "stack/compiler::idioms[kernel=hints]"
    when: *pocl
    seen: ["3.1", "5.0"]
    fixed: "6.0"
    xfail: fail
    step: check z
    at-most: {fraction: 0.08}
    reason: In a kernel with a barrier, one arm of a switch whose default is unreachable gives another arm's value.

  - cases: "stack/runtime::private-memory-in-largest-group[*]"
    when: *pocl
    seen: ["3.1", "5.0", "6.0", "7.1"]
    xfail: crash
    stage: launch
    message: SIGSEGV
    # It depends on `ulimit -s`.
    strict: false
    reason: What a group keeps over a barrier lies on one thread's stack, and CL_KERNEL_WORK_GROUP_SIZE takes no account of that.
    bug: https://github.com/pocl/pocl/commit/736843b8
