version: 1
suite: installed/piglit
description: The OpenCL tests of the piglit package, which are those of its `cl` profile and a few more.
on-request: true
tags: piglit
parameters:
  piglit:
    default: /usr/lib/x86_64-linux-gnu/piglit
    description: (the directory that holds piglit's bin and tests)
    path: true
defaults:
  results: piglit
  timeout: 600
cases:
  - name: host
    matrix:
      program:
        - {glob: $piglit/bin/cl-api-*}
        - {glob: $piglit/bin/cl-custom-*}
        - {glob: $piglit/bin/cl-interop-*}
    command: [$program]

  - name: program
    matrix: {name: [bitcoin-phatk, max-work-item-sizes, predefined-macros]}
    command: [$piglit/bin/cl-program-$name]

  - name: build
    matrix: {file: {glob: $piglit/tests/cl/program/build/**/*.cl}}
    # One of them names its headers' folder from there.
    directory: $piglit
    command: &tester [$piglit/bin/cl-program-tester, $file]

  - name: execute
    matrix:
      file:
        - {glob: $piglit/tests/cl/program/execute/**/*.cl}
        - {glob: $piglit/tests/cl/program/execute/*.program_test}
    command: *tester

  - name: generated
    matrix:
      file:
        - {glob: $piglit/generated_tests/cl/**/*.cl}
        - {glob: $piglit/generated_tests/cl/**/*.program_test}
    command: *tester
