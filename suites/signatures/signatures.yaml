# Known failures. The first match with a `likely` gives the likely cause; every match adds its `try`.
version: 1
signatures:
  # The host
  - log: "No space left on device|Disk quota exceeded"
    blame: environment
    likely: The file system of the temporary directory, which holds the driver's cache, is full.
    try: Free some space, or point TMPDIR elsewhere.
  - log: "Too many open files"
    blame: environment
    likely: The limit on open files is too low for the driver's compiler.
    try: Raise `ulimit -n`.
  - signal: SIGXFSZ
    blame: environment
    likely: The limit on file size is too low for the driver's cache.
    try: Raise `ulimit -f`.
  - signal: SIGXCPU
    blame: environment
    likely: The limit on CPU time ran out.
    try: Raise `ulimit -t`.
  - log: "bad_alloc|[Oo]ut of memory|Cannot allocate memory|memory allocation of \\d+ bytes failed"
    likely: The process ran out of memory or of address space.
    try: Check `ulimit -v`, `ulimit -d` and the container's memory limit, or lower --jobs.
  - signal: SIGKILL
    likely: Something outside killed the process; most often the kernel, for want of memory.
    try: Look for the OOM killer in `dmesg`, or lower --jobs.
  - log: "(?i)(pthread_create|fork|spawn).*(fail|Resource temporarily unavailable)"
    likely: The driver cannot start a thread or a process.
    try: Check `ulimit -u`, `ulimit -v` and the container's pids limit.
  - log: "failed to map segment from shared object"
    likely: A library cannot be mapped. Its file system is mounted noexec, or address space ran out.
    try: Point TMPDIR at a directory that allows execution, and check `ulimit -v`.
  - log: "mkstemp\\(\\) failed|Could not (write program source|create top directory)"
    likely: The driver cannot write to its cache.
    try: Point TMPDIR at a writable directory.
  - log: "failed to find sysfs cpu topology(?s:.*)Not enough memory"
    blame: environment
    likely: /sys is not mounted, so the driver cannot see the CPU and its memory.
    try: Mount /sys and /proc in the chroot or container.
  - signal: SIGILL
    likely: The driver ran an instruction that this CPU lacks, or a trap that its compiler left.
    try: Compare the CPU that the driver compiles for, often in the device's name, with the real one.

  # Libraries
  - log: "wrong ELF class|built for another architecture"
    likely: A library is built for another architecture.
    try: Install the ICD's package for the architecture of this program.
  - log: "file too short|invalid ELF header|is truncated"
    likely: A library is truncated, or is no library at all.
  - log: "version `(?<version>[^']+)' not found"
    likely: A library was built against ${version}, which the installed one does not have.
    try: Check LD_LIBRARY_PATH, and tighten the package's versioned dependencies.
  # PoCL keeps a kernel's code in a directory that is named for the size of the work-group.
  - log: "/\\d+-\\d+-\\d+[\\w-]*/\\w+\\.so: undefined symbol: (?<symbol>\\w+)"
    likely: The code that PoCL made of a kernel needs ${symbol}, which PoCL's compiler did not supply.
  - log: "undefined symbol: (?<symbol>\\w+)"
    likely: A library needs ${symbol}, which the libraries that were found for it do not have.
    try: Run `ldd -r` on the library, and check LD_LIBRARY_PATH. It may need a rebuild.
  - log: "(?<library>[^\\s:]+): cannot open shared object file"
    likely: The library ${library} is not installed, or is not on the dynamic linker's path.
  - log: "registered more than once|inconsistency in registered CommandLine options|attempted to be registered|Pass '.*' is not initialized|pass dependency cycle|Option already exists"
    blame: stack
    likely: >-
      Two users of LLVM in one process clash over its global state. Most often they are ICDs that break
      each other: the loader loads every one, even one with no device.
    try:
      - Link every ICD to the shared libLLVM and libclang-cpp, or hide the symbols of a static copy.
      - Meanwhile, show a program one of them alone with OCL_ICD_VENDORS.

  # The compiler
  - log: "unknown target CPU '(?<cpu>[^']*)'"
    blame: stack
    likely: >-
      The driver's LLVM is older than this machine's CPU and calls it '${cpu}', which its own
      compiler rejects. No kernel can build here, whatever program asks.
    try:
      - Report it against the driver's package, not against the package whose tests failed.
      - Use a driver built with a newer LLVM, or run on an older CPU, as under `qemu-x86_64 -cpu Nehalem`.
  - log: "(AST|precompiled) file: 'could not find file '(?<header>[^'\\s]+)"
    blame: stack
    likely: >-
      A missing dependency of the driver's package: its precompiled header needs ${header}, which is
      not installed.
    try: Make the ICD's package depend on the package of that file.
  - log: "since the precompiled header|PCH file (was )?built"
    blame: stack
    likely: The driver's precompiled header needs a header that has changed.
    try: Check that the ICD's package depends on the exact headers that it was built with.
  - log: "'(?<header>[^']*(opencl-c|clc/|pocl)[^']*)' file not found"
    blame: stack
    likely: The compiler's own header ${header} is missing.
    try: Check that the ICD's package depends on the package of its compiler's headers.
  - log: "Libclc failed to load"
    blame: stack
    likely: libclc's SPIR-V library is missing.
    try: Check that the ICD's package depends on libclc.
  - log: nir_shader not fully linked
    file: spirv64-mesa3d-.spv
    likely: >-
      Mesa found no body for a function that the kernel calls. Where that is a builtin, libclc does not suit this Mesa:
      with Debian's libclc 22, no kernel that calls fma, sin, cos, tan or remquo on a float compiles.
    try: Compare with a build of libclc that has Mesa's patches.
  - log: "cannot open file '(?<library>[^']*/clc/[^']+)'"
    blame: stack
    likely: The driver needs ${library}, the built-in functions for this GPU, and the installed libclc lacks it.
    try: Install a libclc that knows this GPU.
  - log: "Kernel library file .* doesn't exist|getKernelLibrary.*Assertion"
    blame: stack
    likely: PoCL's library of built-in functions for this CPU is missing or damaged.
  - log: "its event ended with the error(?s:.*)Hard-float 'd' ABI can't be used"
    icd: pocl*
    blame: stack
    likely: >-
      This PoCL was built for a generic RISC-V CPU, which has no floating point. Some kernels then call helpers that no
      library has, so PoCL cannot load them.
    try: Build PoCL for a CPU that has the F and D extensions.
  - log: its event ended with the error
    icd: pocl*
    likely: PoCL gave the kernel up after the call had returned. It does so when it cannot load the code that it has compiled.
    try: Run with POCL_DEBUG=err, and look for an undefined symbol.
  - log: its event ended with the error
    likely: The driver gave the kernel up after the call had returned. A program that ignores events sees only stale memory.
  - log: "cannot find (-l\\S+|crt\\w+\\.o)(: No such file.*)?$(?s:.*)Final linking of kernel"
    blame: stack
    likely: The driver links each kernel at its first launch, and a library for that is missing.
    try: Check that the ICD's package depends on the development files of libgcc and libc.
  - &linker
    log: "linker command failed(?s:.*)Final linking of kernel"
    blame: stack
    likely: The driver links each kernel at its first launch, and the linker is missing or fails.
    try: Check that `ld --version` runs. A warm kernel cache hides this fault from other programs.
  - {<<: *linker, log: linker command failed, stage: [build, launch]}
  - log: "Final linking of kernel [[:word:]]{200}"
    blame: stack
    likely: The driver names files after the kernel, and this kernel's name is too long for that.
    try: Shorten the kernel's name, or use a later version of the driver.
  - log: "Undefined external function: (?<function>llvm\\.\\S+)"
    blame: stack
    likely: The driver's optimiser writes a call to ${function}, which the driver cannot carry out.
  - log: Conflicting SPIR-V versions
    blame: stack
    likely: The driver compiles the units to different versions of SPIR-V, which its own linker refuses.
  - log: "unsupported OpenCL extension 'cl_khr_fp64'"
    likely: The compiler refuses the cl_khr_fp64 pragma.
    try: "Where the device does not claim fp64, guard the pragma with `#ifdef cl_khr_fp64`."
  - log: "AVX vector (argument|return).*changes the ABI"
    try: The AVX warning means that the driver compiles for a CPU without AVX. Alone, it is harmless.
  - log: Non-empty compiler output encountered
    try: A kernel was built with a warning, whose text pyopencl hides. PYOPENCL_COMPILER_OUTPUT=1 shows it.
  - log: "LLVM ERROR|UNREACHABLE executed|Cannot select"
    stage: [build, launch]
    blame: stack
    likely: A fault inside the driver's compiler.
  - log: "^LLVM ERROR: |UNREACHABLE executed"
    stage: command
    likely: A fault inside LLVM, which drivers compile kernels with.
  - stage: teardown
    likely: The work was done, but the driver fails as it releases objects or as the process exits.

  # What programs say
  - log: "fatal error: '?(?<header>CL/[a-z_2]+\\.h(pp)?)'?(: No such file| file not found)"
    stage: command
    likely: No driver has a part in it. The program's own build needs ${header}, and does not find it.
    try: Install OpenCL's headers; on Debian, ocl-icd-opencl-dev.
  - log: "PLATFORM_NOT_FOUND|(?i:no (usable |valid )?opencl platform)"
    stage: command
    blame: environment
    likely: The loader found no platform. No ICD is installed, or none of them loads.
    try: Install one, such as pocl-opencl-icd. If there is one, `clvet doctor` says why it does not load.
  - log: "DEVICE_NOT_FOUND|(?i:no (usable |valid )?opencl device)"
    stage: command
    likely: A driver is installed, but shows no device of the kind that the program asks for.
    try: "`clvet doctor` tells absent hardware from a broken install."
  - log: "libOpenCL\\.so\\S*: (version .* not found|no version information)|undefined symbol: cl[A-Z]"
    stage: command
    try: The program was built for a newer OpenCL loader than the libOpenCL.so.1 that it finds.

  # What the health checks themselves say
  - log: "work alone, but not in one process"
    likely: >-
      The ICDs clash in the process that loads them all, as every OpenCL program does. The usual
      reason is that they use different builds of LLVM, whose symbols and global state then mix.
    try:
      - Build both against the same shared LLVM, or give each LLVM its own symbol versions.
      - Meanwhile, show a program one of them alone with OCL_ICD_VENDORS.
  - log: "^the loader lacks entry points"
    likely: An old libOpenCL.so.1 is found first. Programs built for OpenCL 1.2 fail on it with `undefined symbol`.
    try: Remove it from LD_LIBRARY_PATH or ld.so.conf, so that the distribution's loader is used.
  - log: "^no OpenCL loader"
    likely: An ICD is registered, but no loader is installed.
    try: Install one; on Debian, ocl-icd-libopencl1.
  - log: "\\.icd (is empty|holds more than|is a link to|cannot be read)| is no ICD: "
    likely: The registration is unusable, and loaders pass over it in silence.
    try: An .icd file is readable by all, and holds the name of the driver's library and at most one LF.
  - log: "^the ICD: has a platform"
    likely: The ICD breaks a rule of cl_khr_icd, so the loader drops its platform in silence.
    try: See that it has clGetPlatformInfo, lists cl_khr_icd, and answers CL_PLATFORM_ICD_SUFFIX_KHR.
  - log: "^OCL_ICD_VENDORS names"
    likely: The variable hides every installed ICD from the loader.
    try: Unset OCL_ICD_VENDORS, or point it at a directory of .icd files.
  - log: "^this user may not open"
    likely: The GPU is there, but its device node is closed to this user.
    try: Add the user to the node's group, which is often `render` or `video`.
  - log: "^--icd asks for"
    likely: The driver seems sound, but has nothing to run on here.
    try: Leave out --icd to have it skipped; OCL_ICD_VENDORS can still choose the ICDs.
  - log: "shows no device(?s:.*)^variables: .*\\b(?<setting>POCL_DEVICES=\\S*)"
    likely: ${setting} names no device that this PoCL has.
  - log: "^limits: .*(?<limit>ulimit -[vds] \\d+)"
    likely: "`${limit}` may leave the driver too little memory."
    try: Lift that limit and run again.
