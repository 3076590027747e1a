# What clvet knows about each driver. docs/drivers.md describes the keys.
version: 1
drivers:
  - library: libpocl*
    platform: Portable Computing Language
    caches: [POCL_CACHE_DIR]
    cpu: true
    shares-builds: true
  - library: libRusticlOpenCL*
    platform: rusticl
    caches: [MESA_SHADER_CACHE_DIR]
    cpu: true
    opt-in: {RUSTICL_ENABLE: llvmpipe}
  - library: libigdrcl*
    caches: [NEO_CACHE_DIR]
  - library: libamdocl*
    caches: [AMD_COMGR_CACHE_DIR]
  - library: libnvidia-opencl*
    caches: [CUDA_CACHE_PATH]
