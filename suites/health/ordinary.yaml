# What the check of the environment runs. It is as small as can be, since it lands in the user's own kernel cache.
program:
  source: "kernel void clvet_ordinary(global int *z) { *z = 5; }"
buffers:
  z: {type: int, len: 1}
steps:
  - {launch: clvet_ordinary, args: [z], global: 1}
  - {check: z, equals: 5}
