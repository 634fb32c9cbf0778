//! Strings of bits, in words from the lowest.

#[inline]
pub fn set_bit(words: &mut [u64], at: usize) {
    words[at / 64] |= 1 << (at % 64);
}

/// Up to 64 bits from `at`.
#[inline]
pub fn get_bits(words: &[u64], at: usize, bits: usize) -> u64 {
    debug_assert!(bits <= 64);
    if bits == 0 {
        return 0;
    }
    let shift = at % 64;
    let spill = if shift + bits > 64 {
        words[at / 64 + 1] << (64 - shift)
    } else {
        0
    };
    (words[at / 64] >> shift | spill) & (u64::MAX >> (64 - bits))
}

/// Replaces up to 64 bits from `at`.
#[inline]
pub fn set_bits(words: &mut [u64], at: usize, bits: usize, code: u64) {
    let change = get_bits(words, at, bits) ^ code;
    let shift = at % 64;
    if change != 0 {
        words[at / 64] ^= change << shift;
        if shift + bits > 64 {
            words[at / 64 + 1] ^= change >> (64 - shift);
        }
    }
}

/// The places of the ones among `count` bits from `at`.
pub fn ones(words: &[u64], at: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(64).flat_map(move |base| {
        let chunk = get_bits(words, at + base, (count - base).min(64));
        let rests = std::iter::successors(Some(chunk), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| base + rest.trailing_zeros() as usize)
    })
}
