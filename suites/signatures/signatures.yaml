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
  - log: "failed to find sysfs cpu topology"
    stage: [load, enumerate, context]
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
    try: The ICD's package must depend on the exact headers that it was built with.
  - log: "'(?<header>[^']*(opencl-c|clc/|pocl)[^']*)' file not found"
    likely: The compiler's own header ${header} is missing.
    try: The ICD's package must depend on the package of its compiler's headers.
  - log: "Libclc failed to load"
    likely: libclc's SPIR-V library is missing.
    try: The ICD's package must depend on libclc.
  - log: "Kernel library file .* doesn't exist|getKernelLibrary.*Assertion"
    likely: PoCL's library of built-in functions for this CPU is missing or damaged.
  - log: "cannot find (-l\\S+|crt\\w+\\.o): No such file"
    likely: The driver links each kernel at its first launch, and a library for that is missing.
    try: The ICD's package must depend on the development files of libgcc and libc.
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
    try: "`clvet repro` writes a C program for the driver's developers."
  - stage: teardown
    likely: The results were right, but the driver fails as it releases objects or as the process exits.
