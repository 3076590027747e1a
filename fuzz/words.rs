//! Mutations of whole words and lines. One of bytes rarely gets past a parser to what is behind it.

use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::collections::BTreeSet;
use std::ops::Range;

/// Values at the edges of types and shapes, with `;` between them.
const EXTREMES: &str = "0;1;2;3;-1;-0.0;0.5;31;32;63;64;65;127;128;255;256;1000;65536;2147483647;\
    -2147483648;4294967295;4294967296;9223372036854775807;-9223372036854775808;\
    18446744073709551615;18446744073709551616;170141183460469231731687303715884105727;\
    -170141183460469231731687303715884105728;340282366920938463463374607431768211455;\
    1e18;1e30;1e308;-1e308;5e-324;nan;inf;-inf;1j;1e308j;true;null;None;[];[[]];[0];[1, 2];\
    [[1, 2], [3, 4]];[0, 0, 0];zeros((0, 2));zeros((2, 0));{};\"\";é;\u{a0}";

pub struct Vocabulary {
    extremes: Vec<String>,
    words: Vec<String>,
    lines: Vec<String>,
    /// The `key: value` of mappings that are written on one line.
    entries: Vec<String>,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    texts.collect::<BTreeSet<_>>().into_iter().map(String::from).collect()
}

struct Dice(SplitMix64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound.max(1)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).cloned()
    }
}

impl Vocabulary {
    pub fn of(seeds: &[String]) -> Self {
        let all = seeds.join("\n");
        let entries = all.split([',', '{', '}', '\n']).map(|it| it.trim_start_matches([' ', '-']));
        Self {
            extremes: distinct(EXTREMES.split(';')),
            words: distinct(all.split(|c| !is_in_word(c))),
            lines: distinct(all.lines()),
            entries: distinct(entries.filter(|it| it.contains(':') && it.len() < 40)),
        }
    }

    /// None leaves the turn to libFuzzer's own mutations.
    pub fn mutate(&self, text: &str, seed: u32) -> Option<String> {
        let dice = &mut Dice(SplitMix64::seed_from_u64(seed.into()));
        let span = |part: &str| {
            let start = part.as_ptr() as usize - text.as_ptr() as usize;
            start..start + part.len()
        };
        let words: Vec<_> = text.split(|c| !is_in_word(c)).filter(|it| !it.is_empty()).collect();
        let is_number = |word: &&str| word.trim_start_matches('-').starts_with(char::is_numeric);
        let numbers: Vec<_> = words.iter().copied().filter(is_number).collect();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let before = |part: Range<usize>| part.start..part.start;
        let (place, new) = match dice.below(12) {
            0..=2 => (span(dice.pick(&numbers)?), dice.pick(&self.extremes)?),
            3 => (span(dice.pick(&words)?), dice.pick(&self.extremes)?),
            4 => (span(dice.pick(&words)?), dice.pick(&self.words)?),
            5 => (span(dice.pick(&words)?), dice.pick(&words)?.into()),
            6 => (span(dice.pick(&numbers)?), dice.pick(&self.lines)?),
            7 => (before(span(dice.pick(&lines)?)), dice.pick(&self.lines)? + "\n"),
            8 => (span(dice.pick(&lines)?), String::new()),
            9 => {
                let ends: Vec<_> = text.matches('}').collect();
                (before(span(dice.pick(&ends)?)), format!(", {}", dice.pick(&self.entries)?))
            }
            _ => return None,
        };
        Some([&text[..place.start], &new, &text[place.end..]].concat())
    }
}
