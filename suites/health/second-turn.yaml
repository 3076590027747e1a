# What each ICD builds in the coexistence check, once all have built known-answer.yaml.
program:
  source: |
    kernel void clvet_second_turn(global int *z, global const int *x) {
        size_t i = get_global_id(0);
        z[i] = max(x[i], 7) - x[63 - i];
    }
buffers:
  x: {type: int, len: 64, fill: arange(64)}
  z: {type: int, len: 64}
steps:
  - {launch: clvet_second_turn, args: [z, x], global: 64}
  - {check: z, equals: "maximum(x, 7) - (63 - x)"}
