# Faults that show on i386 and not on amd64. They were seen on one CPU, with AVX-512, so none is strict.
version: 1
rules:
  - cases: "stack/compiler::aligned-arguments"
    <<: &kernel-crashes
      when: &pocl {platform: Portable Computing Language, type: cpu, architecture: i386}
      seen: "6.0"
      strict: false
      xfail: crash
      stage: launch
      message: SIGSEGV
    reason: A kernel reads a struct argument that holds a long16 with aligned loads, from a place on the stack that is not aligned.

  - cases: "stack/compiler::second-results[T=double,width=vector]"
    <<: *kernel-crashes
    reason: sincos of a double2 reads a table that is aligned to 8 bytes with an instruction that needs 16.

  - cases: ["stack/compiler::sub-group-types", "stack/compiler::work-group-types"]
    <<: *kernel-crashes
    message: SIGABRT
    round: {T: long}
    log: "LLVM ERROR: Cannot select: .* v2i64 = scalar_to_vector"
    reason: LLVM aborts on a kernel that calls the functions of sub-groups or work-groups on a long.

  - cases: "pyfai/collective::multipass-scan"
    <<: *kernel-crashes
    message: SIGABRT
    round: {group: [1, 2]}
    log: Could not find a dominating alternative variable
    reason: PoCL aborts where it compiles a scan in several passes for a group of one or two work-items.

  - cases: "stack/compiler::printf-vectors"
    when: *pocl
    seen: "6.0"
    strict: false
    xfail: fail
    message: '^2 missing, 2 unexpected\nmissing: "char .*\nmissing: "short '
    reason: printf takes the lanes of a uchar4 and of a short3 from the wrong places.

  - cases: "stack/compiler::printf-integers"
    when: {platform: rusticl, architecture: i386}
    seen: "25.0"
    strict: false
    xfail: fail
    message: '^1 missing, 1 unexpected\nmissing: "wide '
    reason: printf gives only the low 32 bits of a long.
