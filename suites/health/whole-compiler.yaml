# The health kernel. It touches each part of a compiler that a package can forget, in one build and one launch, since
# those are what a check costs. Where it fails, known-answer.yaml tells whether the device is of any use at all.
let: {group: 16}
buffers:
  x: {type: int, len: 64, fill: "arange(64) - 32"}
steps:
  - for: doubles
    in: [0, 1]
    steps:
      # By the device's claim: a compiler's own macro may be wrong either way.
      - when: device.fp64 == {doubles}
        program:
          defines: {DOUBLES: "{doubles}"}
          source: |
            #if DOUBLES
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
            #endif
            kernel void clvet_health(global int *headers, global float *library, global int *barriers,
                                     global const int *x, local int *shared) {
                size_t i = get_global_id(0), own = get_local_id(0);

                // A precompiled header is opened again only for its macros.
                uchar4 bytes = (uchar4)(UCHAR_MAX, CHAR_BIT, FLT_MANT_DIG, (uint)M_PI_F);
                headers[i] = x[i] < FLT_MAX ? x[i] + bytes.x + bytes.y + bytes.z + bytes.w : INT_MIN;

                float f = x[i];
                library[i] = fma(sin(f), f, cbrt(f));
            #if DOUBLES
                double d = x[i];
                library[i] += (float)fma(cos(d), d, 1.0);
            #endif

                shared[own] = x[i];
                barrier(CLK_LOCAL_MEM_FENCE);
                barriers[i] = shared[get_local_size(0) - 1 - own];

            #if __OPENCL_C_VERSION__ >= 120
                if (i == 0)
                    printf("health %d\n", x[i]);
            #endif
            }
        let: {size: "where(kernel.clvet_health.max_local_size >= group, group, 1)"}
        buffers:
          headers: {type: int, len: 64}
          library: {type: float, len: 64}
          barriers: {type: int, len: 64}
        steps:
          - when: device.opencl_c >= 120
            steps:
              - <<: &launch
                  launch: clvet_health
                  args: [headers, library, barriers, x, {local: int, len: size}]
                  global: 64
                  local: size
                prints: [health -32]
          - when: device.opencl_c < 120
            steps: [*launch]
          - {check: headers, equals: x + 255 + 8 + 24 + 3}
          # That the functions are there. The suites hold them to their accuracy.
          - check: library
            equals: sin(1.0 * x) * x + cbrt(1.0 * x) + {doubles} * (cos(1.0 * x) * x + 1)
            abs: 0.01
          - {check: barriers, equals: "x + size - 1 - 2 * (arange(64) % size)"}
