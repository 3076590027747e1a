# The GPUs that `--compile-only` can build for with no hardware. docs/compile-only.md describes the keys.
version: 1
targets:
  # ROCm. The property is CL_CONTEXT_OFFLINE_DEVICES_AMD, which the platform does not advertise.
  - library: libamdocl*
    offline-devices: 0x403f
    names: "*"
    families: {AMD Instinct: [gfx942, gfx90a], AMD Radeon: [gfx1201, gfx1100, gfx1030]}
    # Not images or correctly rounded division: the driver turns those off in an offline device's compiler.
    assume:
      <<: &any-gpu
        address_bits: 64
        little_endian: 1
        embedded: 0
        int64: 1
        float_inf_nan: 1
        svm_coarse: 1
        local_mem_size: 65536
        max_work_group_size: 256
        max_work_item_size_0: 256
        max_work_item_size_1: 256
        max_constant_args: 8
        max_constant_buffer_size: 65536
        max_parameter_size: 1024
      linker: 1

  # rusticl, over a library that answers for the kernel's driver.
  - &shim
    library: libRusticlOpenCL*
    package: mesa-drm-shim
    preload: libamdgpu_noop_drm_shim.so
    environment: {RUSTICL_ENABLE: radeonsi, AMDGPU_GPU_ID: "{target}"}
    names: [polaris10, vega10, renoir, navi10, navi21, navi31, gfx1201]
    families: {Mesa's Radeon: navi21}
  - <<: *shim
    preload: libasahi_noop_drm_shim.so
    environment: {RUSTICL_ENABLE: asahi}
    names: apple-m1
    families: {Apple: apple-m1}
    # rusticl uploads constants while it builds, and panics since this library gives no fence to wait for.
    skips-on:
      output: '\] export failed\s+thread .* panicked at \S*pipe/context\.rs'
      needs: its constant data uploaded, which takes a real Apple GPU
  - <<: *shim
    preload: libfreedreno_noop_drm_shim.so
    environment: {RUSTICL_ENABLE: freedreno, FD_GPU_ID: "630"}
    names: adreno-630
    families: {Adreno: adreno-630}

  # Intel's offline compiler, which has the driver's front end and back end.
  - library: libigdrcl.so*
    package: intel-ocloc
    names: [bdw, skl, kbl, cfl, apl, glk, icllp, ehl, tgllp, rkl, adl-s, adl-p, adl-n, dg1, acm-g10, acm-g11, acm-g12, pvc,
            mtl-u, mtl-h, arl-h, lnl-m, bmg-g21, ptl-h]
    families: {Intel's integrated GPUs: [lnl-m, mtl-h, tgllp], Intel Arc: [bmg-g21, acm-g10]}
    compiler:
      build: [ocloc, compile, -device, "{target}", -file, "{source}", -options, "{options}"]
      list: [ocloc, compile, --help]
      version: [sh, -c, "ocloc query OCL_DRIVER_VERSION >/dev/null && cat OCL_DRIVER_VERSION"]
      # Not the bit operations or integer dot products: clang's header defines their macros whatever the GPU has.
      macros:
        [cl_khr_fp16, cl_khr_fp64, cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_global_int32_base_atomics,
         cl_khr_global_int32_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics,
         cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_intel_subgroups, cl_khr_subgroups, cl_khr_subgroup_ballot,
         cl_khr_subgroup_clustered_reduce, cl_khr_subgroup_extended_types, cl_khr_subgroup_non_uniform_arithmetic,
         cl_khr_subgroup_non_uniform_vote, cl_khr_subgroup_shuffle, cl_khr_subgroup_shuffle_relative,
         __opencl_c_3d_image_writes, __opencl_c_atomic_order_acq_rel, __opencl_c_atomic_order_seq_cst,
         __opencl_c_atomic_scope_all_devices, __opencl_c_atomic_scope_device, __opencl_c_fp64, __opencl_c_generic_address_space,
         __opencl_c_images, __opencl_c_int64, __opencl_c_program_scope_global_variables, __opencl_c_read_write_images,
         __opencl_c_subgroups, __opencl_c_work_group_collective_functions]
    assume: *any-gpu
