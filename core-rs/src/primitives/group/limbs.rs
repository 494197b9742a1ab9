//! A number modulo p = 2^255 − 19 as twelve signed limbs of 21 or 22 bits, to and from its bytes, in constant time.

pub const LIMBS: usize = 12;

/// The place of a limb's lowest bit: 21.25 times its index, rounded up.
pub const fn place(limb: usize) -> usize {
    (85 * limb).div_ceil(4)
}

pub const fn width(limb: usize) -> usize {
    place(limb + 1) - place(limb)
}

/// Each limb is within half of its range of zero, but for up to 19 in the lowest. The bytes' top bit is ignored.
pub const fn from_bytes(bytes: &[u8; 32]) -> [i64; LIMBS] {
    let (mut limbs, mut carry) = ([0; LIMBS], 0);
    let (mut limb, mut read, mut window) = (0, 0, 0_i64);
    while limb < LIMBS {
        while 8 * read < place(limb + 1) {
            window |= (bytes[read] as i64) << (8 * read - place(limb));
            read += 1;
        }
        let digit = (window & ((1 << width(limb)) - 1)) + carry;
        carry = (digit + (1 << (width(limb) - 1))) >> width(limb);
        limbs[limb] = digit - (carry << width(limb));
        window >>= width(limb);
        limb += 1;
    }
    limbs[0] += 19 * carry;
    limbs
}

/// Brings every limb into its range from zero, and gives the multiple of 2^255 that is left over.
#[inline(always)]
fn carry(limbs: &mut [i64; LIMBS]) -> i64 {
    let mut carry = 0;
    for (index, limb) in limbs.iter_mut().enumerate() {
        let sum = *limb + carry;
        (*limb, carry) = (sum & ((1 << width(index)) - 1), sum >> width(index));
    }
    carry
}

/// The least residue of a number that is within 16p of zero.
pub fn to_bytes(mut limbs: [i64; LIMBS]) -> [u8; 32] {
    // Adding 16p makes it positive, and folding the excess back then leaves less than 2p.
    limbs[0] -= 16 * 19;
    let excess = carry(&mut limbs) + 16;
    limbs[0] += 19 * excess;
    // It is at least p exactly if adding 19 overflows.
    let mut trial = limbs;
    trial[0] += 19;
    limbs[0] += 19 * carry(&mut trial);
    carry(&mut limbs);

    let mut words = [0_u64; 4];
    for (index, limb) in limbs.into_iter().enumerate() {
        let (word, shift) = (place(index) / 64, place(index) % 64);
        words[word] |= (limb as u64) << shift;
        if shift + width(index) > 64 {
            words[word + 1] |= limb as u64 >> (64 - shift);
        }
    }
    let mut bytes = [0; 32];
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_near_a_multiple_of_p_come_out_as_their_least_residue() {
        for (multiple, offset) in (-15..=15).flat_map(|multiple| (-200..=200_i64).map(move |offset| (multiple, offset)))
        {
            let mut limbs = [0; LIMBS];
            (limbs[0], limbs[11]) = (offset - 19 * multiple, multiple << width(11));
            // A negative offset is p + offset = 2^255 + (offset − 19).
            let (low, rest) = if offset < 0 { (offset - 19, 0xff) } else { (offset, 0) };
            let mut expected = [rest; 32];
            expected[..8].copy_from_slice(&low.to_le_bytes());
            expected[31] &= 0x7f;
            assert_eq!(to_bytes(limbs), expected, "{multiple}p + {offset}");
            assert_eq!(to_bytes(from_bytes(&expected)), expected);
        }
    }
}
