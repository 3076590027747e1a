//! libFuzzer on the target that `CLVET_FUZZ_TARGET` names. Without one, it lists the targets.
//!
//! It first writes the target's seeds to the directory `CLVET_FUZZ_SEEDS`, if that is set.

#![no_main]

mod words;

use clvet::FUZZ_TARGETS;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, mem, process, ptr, str};
use words::Vocabulary;

struct Chosen {
    run: fn(&[u8]) -> bool,
    vocabulary: Vocabulary,
}

static CHOSEN: LazyLock<Chosen> = LazyLock::new(|| {
    let Ok(name) = env::var("CLVET_FUZZ_TARGET") else {
        FUZZ_TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0);
    };
    let target = FUZZ_TARGETS.iter().find(|target| target.name == name).expect("a known target");
    let seeds = (target.seeds)();
    if let Some(directory) = env::var_os("CLVET_FUZZ_SEEDS") {
        for (index, seed) in seeds.iter().enumerate() {
            let file = Path::new(&directory).join(format!("seed-{index}"));
            fs::write(file, seed).expect("a directory that can be written");
        }
    }
    Chosen { run: target.run, vocabulary: Vocabulary::of(&seeds) }
});

/// Without it, libFuzzer's handler cannot run after a stack overflow, and the input is lost.
fn add_signal_stack() {
    let stack = vec![0_u8; 1 << 20].leak();
    let stack =
        libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
    // SAFETY: the memory is never freed or used again, and a zeroed action is the default one.
    unsafe {
        assert_eq!(libc::sigaltstack(&stack, ptr::null_mut()), 0);
        // libFuzzer keeps these flags when it adds its handler.
        let action = libc::sigaction { sa_flags: libc::SA_ONSTACK, ..mem::zeroed() };
        assert_eq!(libc::sigaction(libc::SIGSEGV, &action, ptr::null_mut()), 0);
    }
}

fuzz_target!(
    init: {
        add_signal_stack();
        LazyLock::force(&CHOSEN);
    },
    |input: &[u8]| {
        (CHOSEN.run)(input);
    }
);

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let text = str::from_utf8(&buffer[..size]).ok();
    match text.and_then(|text| CHOSEN.vocabulary.mutate(text, seed)) {
        Some(mutant) if (1..=max_size).contains(&mutant.len()) => {
            buffer[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        _ => fuzzer_mutate(buffer, size, max_size),
    }
});
