//! The keys of sorts and selections, and how a sort is checked in linear time, since the host would take far
//! longer to sort.

use anyhow::{Result, ensure};

use crate::Data;
use crate::data::unit;

/// The items that a sort or a selection is timed on, unless its name has another number.
pub const SORTED_ITEMS: usize = 1 << 26;

#[derive(Clone, Copy)]
pub enum Keys {
    Random,
    Rising,
    Constant,
    /// One in 16 is random, which is the worst for a ranking by atomics.
    MostlyEqual,
    /// Of a million random values.
    Zipf,
    Below(u32),
}

impl Keys {
    pub fn words(self, data: &Data) -> Vec<u32> {
        let step = u32::MAX / data.words.len().max(1) as u32;
        match self {
            Self::Random => data.words.clone(),
            Self::Rising => (0..data.words.len() as u32).map(|at| at * step).collect(),
            Self::Constant => data.mapped(|_| data.words[0]),
            Self::MostlyEqual => data.mapped(|word| if word < 1 << 28 { spread(word) } else { 0 }),
            Self::Zipf => data.mapped(|word| spread((20.0 * unit(word)).exp2() as u32)),
            Self::Below(end) => data.mapped(|word| word % end),
        }
    }
}

/// A word as good as random, and another for each word.
pub fn spread(word: u32) -> u32 {
    (word ^ word >> 15).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b)
}

/// The same for any order of the same pairs.
fn fingerprint(pairs: impl IntoIterator<Item = (u64, u64)>) -> u64 {
    let mix = |word: u64| (word ^ word >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31);
    let of_pair = |(key, value): (u64, u64)| mix(mix(key) ^ value).wrapping_mul(key | 1);
    pairs.into_iter().map(of_pair).fold(0, u64::wrapping_add)
}

/// Checks that the `found` keys and values are those `given`, in the order of their `rank`.
pub fn check_sorted<R: PartialOrd>(
    found: impl Iterator<Item = (u64, u64)> + Clone,
    given: impl Iterator<Item = (u64, u64)>,
    rank: impl Fn((u64, u64)) -> R,
) -> Result<()> {
    ensure!(found.clone().map(rank).is_sorted(), "the result is not in order");
    ensure!(fingerprint(found) == fingerprint(given), "the result is not made of the input");
    Ok(())
}
