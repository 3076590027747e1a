version: 1
suite: saxpy-kernels
parameters:
  # The installed kernels; debian/rules sets this to the source tree's.
  kernels: {default: /usr/share/saxpy-kernels, path: true}
cases:
  - name: saxpy
    matrix:
      n: [1, 100003]
    program:
      file: $kernels/saxpy.cl
    buffers:
      x: {type: float, len: $n, fill: "uniform(1, 2)"}
      y: {type: float, len: $n, fill: "uniform(1, 2)"}
    steps:
      - launch: saxpy
        args: [y, x, {type: float, value: 2}]
        global: [$n]
      - check: y
        equals: y + 2 * x
        ulp: 1
