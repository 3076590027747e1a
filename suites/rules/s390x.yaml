# Faults of PoCL on s390x, which is big-endian. They were seen under qemu; the byte order's part in them is plain in PoCL's source.
version: 1
rules:
  - cases: "stack/runtime::device-as-kernel-sees-it"
    <<: &wrong
      when: &pocl {platform: Portable Computing Language, type: cpu, architecture: s390x}
      seen: "7.1"
      xfail: fail
    step: check z
    at-most: {elements: 1}
    got: 0
    reason: The device says that it is little-endian, and is big-endian.

  - cases: "stack/compiler::reinterpret"
    <<: *wrong
    step: check z
    reason: The device says that it is little-endian, so the bytes of every word are in another order than it promises.

  - cases: "health::kernel"
    <<: *wrong
    message: '^1 missing, 1 unexpected\nmissing: "health -32"\nunexpected: "health 0"$'
    reason: &high-half printf widens a narrow integer to 64 bits, and then prints the first bytes, which are the high ones.

  - cases: "stack/compiler::printf-integers"
    <<: *wrong
    message: '^3 missing, 3 unexpected\n(.*\n){3}unexpected: "plain 0 0 0 0 0 0"$'
    reason: *high-half

  - cases: "stack/compiler::printf-reals"
    <<: *wrong
    message: '^1 missing, 1 unexpected\n.*\nunexpected: "mixed 0 10.375000 0 -10.375000"$'
    reason: *high-half

  - cases: "stack/compiler::printf-vectors"
    <<: *wrong
    message: '^2 missing, 1 unexpected\nmissing: "char .*\nmissing: "short '
    reason: printf drops the rest of its line after a char2, and prints 0 for an int that follows a short3.

  - cases: "stack/compiler::printf-text"
    <<: *wrong
    message: '^2 missing, 2 unexpected\nmissing: "percent .*\nmissing: "letters '
    reason: *high-half

  - cases: "stack/compiler::printf-from-groups"
    <<: *wrong
    message: '^4 missing, 4 unexpected\n(.*\n){3}unexpected: "round 0: 0"$'
    reason: *high-half

  - cases: ["stack/compiler::barrier-from-binary", "stack/compiler::linked-binary"]
    when: *pocl
    seen: "7.1"
    xfail: crash
    stage: build
    log: "deserialize_file: Assertion `len > 0' failed"
    reason: PoCL cannot load its own binaries, since it reads a length of 32 bits into the high half of a size_t.
