# Known failures. The first match with a `likely` gives the likely cause; every match adds its `try`.
version: 1
signatures:
  # The host
  - log: "No space left on device|Disk quota exceeded"
    likely: The file system of the temporary directory, which holds the driver's cache, is full.
    try: Free some space, or point TMPDIR elsewhere.
  - log: "Too many open files"
    likely: The limit on open files is too low for the driver's compiler.
    try: Raise `ulimit -n`.
  - signal: SIGXFSZ
    likely: The limit on file size is too low for the driver's cache.
    try: Raise `ulimit -f`.
  - signal: SIGXCPU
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
  - log: "undefined symbol: (?<symbol>\\w+)"
    likely: A library needs ${symbol}, which the libraries that were found for it do not have.
    try: Run `ldd -r` on the library, and check LD_LIBRARY_PATH. It may need a rebuild.
  - log: "(?<library>[^\\s:]+): cannot open shared object file"
    likely: The library ${library} is not installed, or is not on the dynamic linker's path.
  - log: "registered more than once|inconsistency in registered CommandLine options"
    likely: Two users of LLVM in one process clash over its global state.
    try: Link every ICD to the shared libLLVM and libclang-cpp, or hide the symbols of a static copy.

  # The compiler
  - log: "unknown target CPU '(?<cpu>[^']*)'"
    likely: >-
      The driver's LLVM is older than this machine's CPU and calls it '${cpu}', which its own
      compiler rejects. No kernel can build here, whatever program asks.
    try:
      - Report it against the driver's package, not against the package whose tests failed.
      - Use a driver built with a newer LLVM, or run on an older CPU, as under `qemu-x86_64 -cpu Nehalem`.
  - log: "referenced by AST file|since the precompiled header|PCH file (was )?built"
    likely: The driver's precompiled header needs a header that is missing or has changed.
    try: Check that the ICD's package depends on the exact headers that it was built with.
  - log: "'(?<header>[^']*(opencl-c|clc/|pocl)[^']*)' file not found"
    likely: The compiler's own header ${header} is missing.
    try: Check that the ICD's package depends on the package of its compiler's headers.
  - log: "Libclc failed to load"
    likely: libclc's SPIR-V library is missing.
    try: Check that the ICD's package depends on libclc.
  - log: "Kernel library file .* doesn't exist|getKernelLibrary.*Assertion"
    likely: PoCL's library of built-in functions for this CPU is missing or damaged.
  - log: "cannot find (-l\\S+|crt\\w+\\.o): No such file"
    likely: The driver links each kernel at its first launch, and a library for that is missing.
    try: Check that the ICD's package depends on the development files of libgcc and libc.
  - log: "linker command failed|Final linking of kernel"
    likely: The driver links each kernel at its first launch, and the linker is missing or fails.
    try: Check that `ld --version` runs. A warm kernel cache hides this fault from other programs.
  - log: "unsupported OpenCL extension 'cl_khr_fp64'"
    likely: The compiler refuses the cl_khr_fp64 pragma.
    try: "Where the device does not claim fp64, guard the pragma with `#ifdef cl_khr_fp64`."
  - log: "AVX vector (argument|return).*changes the ABI"
    try: The AVX warning means that the driver compiles for a CPU without AVX. Alone, it is harmless.
  - log: "LLVM ERROR|UNREACHABLE executed|Cannot select"
    stage: [build, launch]
    likely: A fault inside the driver's compiler.
  - stage: teardown
    likely: The work was done, but the driver fails as it releases objects or as the process exits.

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
