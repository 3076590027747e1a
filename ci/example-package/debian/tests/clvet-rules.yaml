version: 1
rules:
  - cases: "saxpy-kernels::saxpy[n=100003]"
    when: {icd: oclgrind}
    skip: true
    reason: Oclgrind interprets kernels, so the large case takes too long there.
