//! The pseudorandom generator: BLAKE3's output stream.

use curve25519_dalek::Scalar;
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::{Block, Domain};

pub type Seed = [u8; 32];

/// BLAKE3 makes 64 bytes at a time, and would make them again for each shorter read.
const BUFFER_BYTES: usize = 512;

#[derive(Zeroize, ZeroizeOnDrop)]
pub struct Prg {
    stream: blake3::OutputReader,
    buffer: [u8; BUFFER_BYTES],
    used: usize,
}

impl Prg {
    /// One seed gives unrelated streams in different domains.
    pub fn new(domain: &Domain, seed: &Seed) -> Self {
        Self { stream: domain.hasher().update(seed).stream(), buffer: [0; BUFFER_BYTES], used: BUFFER_BYTES }
    }

    /// The stream of a public domain, which anyone can compute: the challenges of Fiat and Shamir (1986).
    pub fn public(domain: &Domain) -> Self {
        Self::new(domain, &Seed::default())
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        const { assert!(N <= BUFFER_BYTES) };
        if self.used + N > BUFFER_BYTES {
            self.stream.fill(&mut self.buffer);
            self.used = 0;
        }
        self.used += N;
        std::array::from_fn(|i| self.buffer[self.used - N + i])
    }

    pub fn bit(&mut self) -> bool {
        self.bytes::<1>()[0] & 1 == 1
    }

    pub fn block(&mut self) -> Block {
        Block::from_bytes(self.bytes())
    }

    /// A number below 2^252. The group's order is less than 2^125 above that, so this is within 2^−127 of uniform.
    pub fn scalar(&mut self) -> Scalar {
        let mut bytes = self.bytes::<32>();
        bytes[31] &= 0x0f;
        Scalar::from_bytes_mod_order(bytes)
    }

    /// A 128-bit coefficient for checking many equations as one.
    pub fn short_scalar(&mut self) -> Scalar {
        Scalar::from(u128::from_le_bytes(self.bytes()))
    }

    /// A number below `bound`, within `bound` / 2^256 of uniform: far below any statistical security on offer.
    pub fn below(&mut self, bound: u32) -> u32 {
        // The integer part of `bound` times a 256-bit fraction.
        (0..8).fold(0, |carry, _| {
            ((u64::from(u32::from_le_bytes(self.bytes())) * u64::from(bound) + u64::from(carry)) >> 32) as u32
        })
    }
}
