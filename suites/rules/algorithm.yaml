version: 1
rules:
  - cases:
      - "pyopencl/algorithm::scan-order[method=sequential,size=large]"
      - "pyopencl/algorithm::radix-sort[method=sequential,size=large]"
    when: {platform: rusticl, device: llvmpipe}
    xfail: fail
    stage: check
    log: wrong values in (own|keys)\b
    reason: >-
      llvmpipe leaves a loop after 65535 rounds and reports no error, so a scan in one work-item
      stops at that element.
