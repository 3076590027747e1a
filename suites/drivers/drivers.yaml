# What clvet knows about each driver. docs/drivers.md describes the keys.
version: 1
drivers:
  - library: libpocl*
    platform: Portable Computing Language
    caches: [POCL_CACHE_DIR]
    cpu: true
    debug: {POCL_DEBUG: "err,warn"}
    shares-builds: true
  - library: libRusticlOpenCL*
    platform: rusticl
    caches: [MESA_SHADER_CACHE_DIR]
    cpu: true
    opt-in: {RUSTICL_ENABLE: llvmpipe}
    debug: {RUSTICL_DEBUG: program, CLC_DEBUG: verbose}
  - library: libMesaOpenCL*
    platform: Clover
    hardware: {name: AMD GPU, pci-vendor: "0x1002", node: /dev/dri/renderD*}
  - library: liboclgrind-rt-icd*
    platform: Oclgrind
    cpu: true
    reports-undefined: '^\S.*\n\tKernel: '
    unregistered:
      oclgrind:
        - /usr/lib/oclgrind/liboclgrind-rt-icd.so
        - /usr/lib64/liboclgrind-rt-icd.so
        - /usr/lib/liboclgrind-rt-icd.so
        - /usr/local/lib/liboclgrind-rt-icd.so
  - library: libintelocl*
    cpu: true
  - library: libigdrcl*
    caches: [NEO_CACHE_DIR]
    hardware: {name: Intel GPU, pci-vendor: "0x8086", node: /dev/dri/renderD*, declines-with: CL_OUT_OF_HOST_MEMORY}
    debug: {NEOReadDebugKeys: "1", PrintDebugMessages: "1"}
  - library: libamdocl*
    caches: [AMD_COMGR_CACHE_DIR]
    hardware: {name: AMD GPU, pci-vendor: "0x1002", node: /dev/kfd}
    debug: {AMD_LOG_LEVEL: "2", AMD_COMGR_REDIRECT_LOGS: stderr}
  - library: libnvidia-opencl*
    caches: [CUDA_CACHE_PATH]
    hardware: {name: NVIDIA GPU, pci-vendor: "0x10de", node: /dev/nvidiactl}
