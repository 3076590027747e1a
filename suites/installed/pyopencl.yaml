version: 1
suite: installed/pyopencl
description: pyopencl's own tests, run against the installed module. They ship only in its source.
on-request: true
tags: installed
parameters:
  python: /usr/bin/python3
  pyopencl_source:
    description: (pyopencl's source tree, of the installed version)
    path: true
cases:
  - name: tests
    timeout: 900
    pytest:
      python: $python
      args: [$pyopencl_source/test]
