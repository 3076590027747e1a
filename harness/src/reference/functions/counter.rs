//! The counter-based generators of Salmon, Moraes, Dror and Shaw (2011).

use super::{function, Call, Function};
use crate::reference::array::checked_len;
use crate::reference::array::parallel::{for_chunks, CHUNK};
use crate::reference::error::bail;
use crate::reference::{Array, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("philox4x32(counter, key, rounds=10)", "Philox: four words for each counter of four, under a key of two.", |c| generate(c, 2, philox)),
    function("threefry4x32(counter, key, rounds=20)", "Threefry: four words for each counter of four, under a key of four.", |c| generate(c, 4, threefry)),
];

const MAX_ROUNDS: usize = 72;

type Block = [u32; 4];

fn philox(mut block: Block, [mut key0, mut key1, ..]: Block, rounds: usize) -> Block {
    for _ in 0..rounds {
        let (first, second) =
            (u64::from(block[0]) * 0xd251_1f53, u64::from(block[2]) * 0xcd9e_8d57);
        let high = |product: u64| (product >> 32) as u32;
        block = [
            high(second) ^ block[1] ^ key0,
            second as u32,
            high(first) ^ block[3] ^ key1,
            first as u32,
        ];
        (key0, key1) = (key0.wrapping_add(0x9e37_79b9), key1.wrapping_add(0xbb67_ae85));
    }
    block
}

fn threefry(block: Block, key: Block, rounds: usize) -> Block {
    const ROTATIONS: [(u32, u32); 8] =
        [(10, 26), (11, 21), (13, 27), (23, 5), (6, 20), (17, 11), (25, 10), (18, 20)];
    let schedule =
        [key[0], key[1], key[2], key[3], 0x1bd1_1bda ^ key[0] ^ key[1] ^ key[2] ^ key[3]];
    let inject = |[a, b, c, d]: Block, count: usize| {
        let add = |word: u32, lane: usize| word.wrapping_add(schedule[(count + lane) % 5]);
        [add(a, 0), add(b, 1), add(c, 2), add(d, 3).wrapping_add(count as u32)]
    };
    let mut block = inject(block, 0);
    for round in 0..rounds {
        let ([a, b, c, d], (first, second)) = (block, ROTATIONS[round % 8]);
        let (a, c) = (a.wrapping_add(b), c.wrapping_add(d));
        // The odd words change places each round.
        block = [a, d.rotate_left(second) ^ c, c, b.rotate_left(first) ^ a];
        if round % 4 == 3 {
            block = inject(block, round / 4 + 1);
        }
    }
    if rounds % 2 == 1 {
        block.swap(1, 3);
    }
    block
}

/// The words of an argument whose last axis has `width`.
fn words(call: &Call, name: &str, width: usize) -> Result<Vec<u32>> {
    let array = call.array(name)?;
    let words: Option<Vec<u32>> =
        array.to_i64s()?.iter().map(|&word| word.try_into().ok()).collect();
    match words {
        Some(words) if array.shape().last() == Some(&width) => Ok(words),
        _ => bail!("`{name}` has the wrong form; give a last axis of {width} values, each in the range of uint"),
    }
}

fn generate(
    call: &Call,
    key_width: usize,
    generator: fn(Block, Block, usize) -> Block,
) -> Result<Array> {
    let (counters, keys) = (words(call, "counter", 4)?, words(call, "key", key_width)?);
    let (shape, rounds) = (call.array("counter")?.shape(), call.count("rounds")?);
    if rounds > MAX_ROUNDS {
        bail!("there are too many rounds; give at most {MAX_ROUNDS}");
    }
    if keys.len() != key_width && keys.len() / key_width != counters.len() / 4 {
        bail!("the keys do not fit the counters; give one key, or one for each counter");
    }
    let mut output = vec![0_i64; checked_len(shape)?];
    for_chunks(&mut output, CHUNK, &|start, chunk| {
        for (index, words) in (start / 4..).zip(chunk.chunks_exact_mut(4)) {
            let (mut counter, mut key) = ([0; 4], [0; 4]);
            counter.copy_from_slice(&counters[4 * index..][..4]);
            key[..key_width].copy_from_slice(&keys[index * key_width % keys.len()..][..key_width]);
            words.copy_from_slice(&generator(counter, key, rounds).map(i64::from));
        }
    });
    Ok(Array::of(shape, output))
}
