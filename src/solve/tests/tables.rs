//! Tables against a `HashMap`.

use std::collections::HashMap;

use fastrand::Rng;

use super::budget;
use super::graph::WIDTHS;
use crate::game::words_for;
use crate::solve::table::{Code, Table, ValueCode};

/// Often all zeros or all ones in a word, since those may mark an empty slot.
fn random_key(rng: &mut Rng, bits: usize) -> Vec<u64> {
    let word = |index: usize| {
        let word = [0, u64::MAX, rng.u64(..4096), rng.u64(..), rng.u64(..)][rng.usize(..5)];
        word & (u64::MAX >> (64 - (bits - 64 * index).min(64)))
    };
    (0..words_for(bits)).map(word).collect()
}

#[test]
fn a_table_keeps_its_entries_as_it_grows_and_its_codes_widen() {
    let budget = budget(1);
    for bits in WIDTHS.into_iter().chain([1, 14, 15, 24, 32, 33, 57, 128]) {
        let mut table = Table::<ValueCode>::new(bits, &budget).unwrap();
        let mut map = HashMap::new();
        let mut rng = Rng::with_seed(bits as u64);
        for code_bits in [3, 7, 8, 15, 16, 17, 31, 33, 63] {
            let greatest = (1 << code_bits) - 1;
            for round in 0..6000 {
                let key = random_key(&mut rng, bits);
                assert_eq!(
                    table.get(&key).map(Code::to_number),
                    map.get(&key).copied(),
                    "{bits} bits, key {key:?}"
                );
                let code = if round % 50 == 0 {
                    greatest
                } else {
                    rng.u64(1..=greatest)
                };
                table
                    .set(&key, ValueCode::from_number(code), &budget)
                    .unwrap();
                map.insert(key, code);
            }
            let mut held = HashMap::new();
            let visit = |key: &[u64], code: ValueCode| {
                assert_eq!(
                    held.insert(key.to_vec(), code.to_number()),
                    None,
                    "a key is held twice"
                );
                Ok(())
            };
            table.for_each(visit).unwrap();
            assert!(
                held == map && table.len() == map.len(),
                "keys of {bits} bits, codes of {code_bits}"
            );
        }
    }
}
