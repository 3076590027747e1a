version: 1
rules:
  - cases: "pyopencl/array::struct-parameter-is-a-copy"
    when: {platform: rusticl, driver: "22.3"}
    xfail: fail
    log: "z\\.low"
    reason: A struct passed to a function by value is not copied, so the function's changes reach the caller.
