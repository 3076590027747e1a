# Faults of qemu 10 itself, for ci/checks/architectures. They are not shipped, since on a real CPU they would be the driver's.
version: 1
rules:
  - cases: "stack/compiler::casts[T=float]"
    when: {architecture: ppc64el}
    xfail: fail
    step: check reals
    at-most: {elements: 3, ulp: 1}
    reason: qemu's xscvuxdsp rounds twice. With no driver, it turns 2^63 + 2^39 + 1 into 2^63, where fcfidus rightly rounds up.

  - cases: "stack/runtime::private-memory-in-largest-group[size=large]"
    when: {architecture: [ppc64el, s390x]}
    strict: false
    xfail: crash
    log: QEMU internal SIGSEGV
    reason: PoCL is known to overflow a thread's stack here. Under qemu the process may die only at a later step, in qemu's own code.
