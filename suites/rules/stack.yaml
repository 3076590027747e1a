version: 1
rules:
  - cases: "stack::no-macro-without-claim[name=cl_khr_fp16]"
    when: {platform: Oclgrind, driver: "21.10"}
    xfail: fail
    reason: Oclgrind's compiler defines cl_khr_fp16, which its device does not claim.
