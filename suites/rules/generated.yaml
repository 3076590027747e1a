# Faults that the kernels of stack/generated show. Each kernel is clean under Oclgrind's race detector, and right on Intel's CPU
# runtime and at least one more driver. A reason gives the shape of the kernel where the driver's fault has not been traced.
version: 1
rules:
  - cases: "stack/generated::returns[seed=0,kernel=16]"
    when: &pocl {platform: Portable Computing Language, type: cpu}
    seen: ["3.1", "5.0", "6.0"]
    fixed: "7.1"
    xfail: fail
    step: check out
    reason: >-
      A kernel gives wrong results where a return that nobody takes stands between barriers, in a branch that only some work-items
      enter. All of its results are wrong, so no bound fits.

  - cases: "stack/generated::returns[seed=0,kernel=16]"
    when: {<<: *pocl, driver: "6.0", architecture: [i386, armhf]}
    skip: true
    reason: This kernel, with a return between barriers, gives wrong results on amd64, and hangs on a CPU of 32 bits.

  - cases: ["stack/generated::linked[seed=0,kernel=8]", "stack/generated::linked[seed=0,kernel=22]"]
    when: *pocl
    seen: ["5.0", "6.0"]
    fixed: "7.1"
    xfail: crash
    stage: launch
    strict: false
    log: "isAutomaticLocal.*isGVarUsedByFunction"
    reason: A build of PoCL with assertions aborts on a kernel that passes its local variables to a linked function that is marked noinline.

  - cases: "stack/generated::group-functions[seed=0,kernel=26]"
    when: *pocl
    seen: "6.0"
    fixed: "7.1"
    xfail: crash
    stage: launch
    log: "undefined symbol: __pocl_work_group_alloca"
    reason: With a local size of 1, the work-group functions need a symbol that is not there.

  - cases: "stack/generated::barriers[seed=0,kernel=7]"
    <<: &wrong-on-pocl-7 {when: *pocl, seen: "7.1", xfail: fail, step: check out}
    at-most: {elements: 3}
    reason: A kernel with barriers in branches within a switch gives a wrong result in as many work-items as it has groups.

  - cases: "stack/generated::vectors[seed=0,kernel=15]"
    <<: *wrong-on-pocl-7
    when: {<<: *pocl, architecture: "!s390x"}
    at-most: {elements: 2}
    reason: A kernel that keeps vectors over a barrier, and then branches by work-item, gives wrong results in half of its work-items.

  - cases: "stack/generated::linked[seed=0,kernel=22]"
    <<: *wrong-on-pocl-7
    at-most: {elements: 6}
    reason: &by-value A kernel gives wrong results where it passes a struct by value to linked functions that change their copy.

  - cases: "stack/generated::linked[seed=0,kernel=22]"
    when: {platform: rusticl, device: llvmpipe}
    seen: "22.3"
    fixed: "25.0"
    xfail: fail
    step: check out
    reason: *by-value

  - cases: "stack/generated::linked[seed=0,kernel=8]"
    when: {platform: rusticl}
    seen: ["22.3", "25.0"]
    fixed: "26.2"
    xfail: build-error
    step: build main
    log: Conflicting SPIR-V versions
    reason: rusticl compiles two units with the same options to different versions of SPIR-V, and then cannot link them.

  - cases: "stack/generated::vectors[seed=0,kernel=9]"
    when: {platform: Oclgrind}
    seen: "21.10"
    xfail: fail
    step: check out
    at-most: {elements: 9}
    reason: With the optimiser on, a switch on x % 4 takes its default where x is 4 or more.
