version: 1
rules:
  # Seen on amd64 with PoCL 3.1 and 6.0. The same kernel is right with a local size of (N, 1), with
  # POCL_WORK_GROUP_METHOD=repl, on PoCL 7.1 and on rusticl, and Oclgrind finds no race in it.
  - &rows-sort
    cases: ["pyfai/sort::image[along=rows,*]", "pyfai/sort::median[along=rows]"]
    when: {icd: pocl, type: cpu, driver: "< 7"}
    xfail: fail
    stage: check
    strict: false
    reason: PoCL's work-item loops lose values from the bitonic sort's nested barrier loops when the local size is (1, N).
  - <<: *rows-sort
    when: {icd: pocl, type: cpu, driver: ["3.1", "6.0"], architecture: amd64}
    strict: true
