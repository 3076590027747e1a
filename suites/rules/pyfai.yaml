version: 1
rules:
  # Seen on amd64 with PoCL 3.1, 5.0 and 6.0. The same kernel is right with a local size of (N, 1), with
  # POCL_WORK_GROUP_METHOD=repl, on PoCL 7.1 and on rusticl, and Oclgrind finds no race in it.
  - &rows-sort
    cases: ["pyfai/sort::image[along=rows,*]", "pyfai/sort::median[along=rows]"]
    when: {platform: Portable Computing Language, type: cpu, driver: "< 7"}
    xfail: fail
    stage: check
    strict: false
    reason: PoCL's work-item loops lose values from the bitonic sort's nested barrier loops when the local size is (1, N).
  - <<: *rows-sort
    when: {platform: Portable Computing Language, type: cpu, driver: ["3.1", "5.0", "6.0"], architecture: amd64}
    strict: true

  - cases: "pyfai/peaks::window[*]"
    when: {platform: Portable Computing Language, type: cpu, driver: "6.0"}
    xfail: crash
    stage: launch
    log: Instruction Combining did not reach a fixpoint
    reason: PoCL runs LLVM's instruction combiner with a check that aborts on this kernel.
