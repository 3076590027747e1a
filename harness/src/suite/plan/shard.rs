//! Splits a plan between machines.

use super::ProgramId;
use crate::base::{Error, Result};
use crate::record::Shard;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

/// What compiling a program costs, counted in cases.
const PROGRAM_WEIGHT: usize = 3;

/// Reads `K/N`.
pub fn parse_shard(text: &str) -> Result<Shard> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err(Error::Usage("this is not a shard; write K/N, with K from 1 to N".into())),
    }
}

/// The shard, from 1, of each case, given the programs of each. Cases that share a program stay
/// together, and the heaviest groups are dealt first, each to the lightest shard.
pub fn assign(programs: &[&[ProgramId]], count: u32) -> Vec<u32> {
    let mut groups: Vec<Vec<usize>> = groups(programs);
    groups.sort_by_key(|cases| Reverse(cases.len()));
    let mut loads: BinaryHeap<_> =
        (1..=count).take(groups.len()).map(|shard| Reverse((0, shard))).collect();
    let mut shards = vec![1; programs.len()];
    for cases in groups {
        let Some(mut lightest) = loads.peek_mut() else { break };
        let Reverse((load, shard)) = &mut *lightest;
        *load += PROGRAM_WEIGHT + cases.len();
        cases.into_iter().for_each(|case| shards[case] = *shard);
    }
    shards
}

/// The cases that programs link, in order of each group's first case.
fn groups(programs: &[&[ProgramId]]) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut case: usize) -> usize {
        while parents[case] != case {
            parents[case] = parents[parents[case]];
            case = parents[case];
        }
        case
    }
    let mut parents: Vec<usize> = (0..programs.len()).collect();
    let mut first_users = HashMap::new();
    for (case, programs) in programs.iter().enumerate() {
        for program in *programs {
            let first_user = *first_users.entry(program).or_insert(case);
            let (a, b) = (root(&mut parents, first_user), root(&mut parents, case));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for case in 0..programs.len() {
        groups.entry(root(&mut parents, case)).or_default().push(case);
    }
    groups.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_k_of_n_is_a_shard() {
        assert_eq!(parse_shard("2/3").unwrap(), Shard { index: 2, count: 3 });
        for text in ["0/3", "4/3", "1/0", "1", "a/b", "-1/2"] {
            assert!(parse_shard(text).is_err(), "{text}");
        }
    }

    #[test]
    fn unrelated_cases_spread_evenly() {
        assert_eq!(assign(&[&[1], &[2], &[3], &[], &[5], &[6]], 3), [1, 2, 3, 1, 2, 3]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_program_stays_in_one_shard_whatever_its_id(
            cases in prop::collection::vec(prop::collection::vec(0..30_u64, 0..3), 0..60),
            count in 1..8_u32,
        ) {
            let assigned = |cases: &[Vec<u64>]| {
                assign(&cases.iter().map(Vec::as_slice).collect::<Vec<_>>(), count)
            };
            let shards = assigned(&cases);
            let mut homes = HashMap::new();
            for (programs, shard) in cases.iter().zip(&shards) {
                prop_assert!((1..=count).contains(shard));
                for program in programs {
                    prop_assert_eq!(*homes.entry(program).or_insert(shard), shard);
                }
            }
            // Another build of clvet hashes programs differently.
            let renamed: Vec<Vec<u64>> =
                cases.iter().map(|programs| programs.iter().map(|id| !id).collect()).collect();
            prop_assert_eq!(assigned(&renamed), shards);
        }
    }
}
