# The least that a device must do for its cases to run. It needs the compiler, a builtin and the linker.
program:
  source: |
    kernel void clvet_health(global int *z, global const int *x) {
        size_t i = get_global_id(0);
        // No device has an instruction for cbrt, so it comes from the driver's library.
        int root = rint(cbrt((float)(x[i] * x[i] * x[i])));
        z[i] = 3 * abs(root) + (int)i;
    }
buffers:
  x: {type: int, len: 64, fill: "arange(64) - 32"}
  z: {type: int, len: 64}
steps:
  - {launch: clvet_health, args: [z, x], global: [64]}
  - {check: z, equals: "3 * abs(x) + arange(64)"}
