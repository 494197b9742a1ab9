//! The check that a receiver used the same choices in every column: that of Roy (2022), which Keller, Orsini and Scholl
//! adopt in the 2022 revision of their protocol. Their original check, over rows, rests on a false lemma.
//!
//! One universal linear hash is applied to each column. The receiver shows the hash x̃ of its choices and a digest of
//! the hashes t̃ of its columns, and the sender verifies that its own are t̃ ⊕ x̃·Δ. A receiver who differs in c columns
//! passes only by guessing those c bits of Δ, and then knows no more than it guessed.
//!
//! The hash is a uniformly random bit matrix, drawn from a hash of u (Fiat and Shamir 1986), with 128 + ρ rows or more
//! since the receiver can try many. To each of its bits it adds one further row with a random choice, which hides the
//! other choices and is then discarded. The hash binds the run and the block, but not the base transfers: their keys are
//! outputs of the oracle, so a receiver who sees the matrix first cannot fit them to it.
//!
//! Here the columns are hashed all at once: bit b of every column's hash is the XOR of the rows that the matrix picks.

use crate::primitives::bytes::unpack_bits;
use crate::primitives::{Block, Digest, Domain, Secret, Stream};

/// As many as the most bits that a hash can have.
pub const PADDING_ROWS: usize = 256;
/// x̃, filled up with zeros, and the digest.
pub const RESPONSE_BYTES: usize = PADDING_ROWS / 8 + 32;

/// So many bits of the hash are made in one pass over the rows, which keeps its tables in the cache.
const PASS_BITS: usize = 32;

/// The hash of `rows`, whose last [`PADDING_ROWS`] are the padding. `observe` is shown the matrix, one pass at a time.
///
/// Each row is added to one of 256 sums for each byte of its public coefficients, and the sums are combined at the end.
fn hash(
    domain: &Domain,
    bits: usize,
    rows: &[Block],
    mut observe: impl FnMut(usize, usize, u32),
) -> Secret<Vec<Block>> {
    let (rows, padding) = rows.split_at(rows.len() - PADDING_ROWS);
    let mut hash = Secret::new(padding[..bits].to_vec());
    for (pass, hash) in hash.chunks_mut(PASS_BITS).enumerate() {
        let stream = Stream::new(&domain.index(pass), &[0; 32]);
        let mut sums = Secret::new([Block::ZERO; 256 * PASS_BITS / 8]);
        let sums = sums.as_chunks_mut::<256>().0;
        for (piece, rows) in rows.chunks(4 * Stream::PIECE_BLOCKS).enumerate() {
            let coefficients = stream.piece(piece).map(Block::to_bytes);
            for (offset, (&row, bytes)) in rows.iter().zip(coefficients.as_flattened().as_chunks::<4>().0).enumerate() {
                sums.iter_mut().zip(bytes).for_each(|(sums, &byte)| sums[usize::from(byte)] ^= row);
                observe(pass, 4 * Stream::PIECE_BLOCKS * piece + offset, u32::from_le_bytes(*bytes));
            }
        }
        for (sums, hash) in sums.iter_mut().zip(hash.chunks_mut(8)) {
            for bit in (0..8).rev() {
                let (without, with) = sums[..2 << bit].split_at_mut(1 << bit);
                for (without, &with) in without.iter_mut().zip(&*with) {
                    hash[bit] ^= with;
                    *without ^= with;
                }
            }
        }
    }
    hash
}

fn digest(domain: &Domain, hash: &[Block]) -> Digest {
    domain.purpose("digest").hasher().update_blocks(hash).finish()
}

fn challenge(domain: &Domain, u: &[u8]) -> Domain {
    domain.purpose("consistency check").bound_to(u)
}

/// `choices` are packed, and end with those of the padding.
pub fn respond(domain: &Domain, bits: usize, u: &[u8], choices: &[u8], t: &[Block]) -> [u8; RESPONSE_BYTES] {
    let domain = challenge(domain, u);
    let padding = choices[choices.len() - PADDING_ROWS / 8..].as_chunks().0;
    let mut hashed_choices: Vec<_> = padding[..bits / PASS_BITS].iter().map(|word| u32::from_le_bytes(*word)).collect();
    let hash = hash(&domain, bits, t, |pass, row, coefficients| {
        hashed_choices[pass] ^= coefficients & u32::from(choices[row / 8] >> (row % 8) & 1).wrapping_neg();
    });
    let mut response = [0; RESPONSE_BYTES];
    response.as_chunks_mut().0.iter_mut().zip(hashed_choices).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    response[PADDING_ROWS / 8..].copy_from_slice(&digest(&domain, &hash));
    response
}

pub fn verify(domain: &Domain, bits: usize, u: &[u8], response: &[u8], delta: Block, q: &[Block]) -> bool {
    let domain = challenge(domain, u);
    let (hashed_choices, their_digest) = response.split_at(PADDING_ROWS / 8);
    let mut hash = hash(&domain, bits, q, |_, _, _| {});
    hash.iter_mut().zip(unpack_bits(hashed_choices)).for_each(|(row, bit)| *row ^= delta.times(bit));
    let is_filled_with_zeros = hashed_choices[bits / 8..].iter().all(|&byte| byte == 0);
    is_filled_with_zeros && subtle::ConstantTimeEq::ct_eq(&digest(&domain, &hash)[..], their_digest).into()
}
