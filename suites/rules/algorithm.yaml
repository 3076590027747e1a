version: 1
rules:
  - cases:
      - "pyopencl/algorithm::scan-order[method=sequential,size=large]"
      - "pyopencl/algorithm::radix-sort[method=sequential,size=large]"
    when: {platform: rusticl, device: llvmpipe, driver: "22.3"}
    xfail: fail
    stage: check
    log: wrong values in (own|keys)\b
    reason: >-
      llvmpipe ends a kernel's loops after 65535 rounds in all (Mesa's LP_MAX_TGSI_LOOP_ITERATIONS)
      and reports no error, so a scan in one work-item stops at that element.
