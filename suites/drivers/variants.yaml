# What `--variant NAME` can add to a run. docs/drivers.md describes the keys.
version: 1
variants:
  - name: oclgrind
    icd: oclgrind
    replaces: true
    environment: {OCLGRIND_DATA_RACES: "1", OCLGRIND_MAX_ERRORS: "10"}
    # The first would hide the reports, and the second most work-groups.
    unset: [OCLGRIND_LOG, OCLGRIND_QUICK]
    fails-on: '^\S.*\n\tKernel: |^OCLGRIND FATAL ERROR.*'
    slowdown: 5

  # PoCL compiles for an older CPU, and the code runs on this one.
  - name: penryn
    when: &pocl-on-x86 {platform: Portable Computing Language, type: cpu, architecture: amd64}
    environment: {POCL_LLVM_CPU_NAME: penryn, POCL_KERNELLIB_NAME: sse41}
  - name: baseline
    when: *pocl-on-x86
    environment: {POCL_LLVM_CPU_NAME: x86-64, POCL_KERNELLIB_NAME: sse2}

  # The driver sees an older CPU, and an instruction that it lacks is a SIGILL.
  - name: qemu-penryn
    when: *pocl-on-x86
    wrapper: [qemu-x86_64, -cpu, Penryn]
    slowdown: 10
  - name: qemu-nehalem
    when: *pocl-on-x86
    wrapper: [qemu-x86_64, -cpu, Nehalem]
    slowdown: 10
