//! Eight blocks in bitsliced form, the layout of Käsper and Schwabe (2009).

use std::array;
use std::ops::BitXor;

use super::Block;

/// How many blocks a [`Sliced`] holds.
pub const LANES: usize = 8;

/// Plane `b` holds bit `b` of every byte of every lane: its byte `p` has lane `l`'s bit at position `l`.
///
/// So a Boolean operation on planes acts on 128 bytes at once, and a byte shuffle acts on all lanes alike.
#[derive(Clone, Copy, Default)]
pub struct Sliced(pub(crate) [Block; 8]);

impl Sliced {
    #[inline(always)]
    pub fn from_lanes(lanes: [Block; LANES]) -> Self {
        Self(transpose(lanes))
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Block; LANES] {
        transpose(self.0)
    }

    #[inline(always)]
    pub(crate) fn map(self, operation: impl Fn(Block) -> Block) -> Self {
        // Spelled out, because `array::map` is not always inlined and the planes must stay in registers.
        let [a, b, c, d, e, f, g, h] = self.0;
        let op = operation;
        Self([op(a), op(b), op(c), op(d), op(e), op(f), op(g), op(h)])
    }

    /// [`Block::shuffle`] in every lane.
    #[inline(always)]
    pub(crate) fn shuffle(self, pattern: [u8; 16]) -> Self {
        self.map(
            #[inline(always)]
            |plane| plane.shuffle(pattern),
        )
    }
}

impl zeroize::DefaultIsZeroes for Sliced {}

impl BitXor for Sliced {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(array::from_fn(|plane| self.0[plane] ^ other.0[plane]))
    }
}

/// Transposes the 8 × 8 bit matrix at each of the sixteen byte positions. It is its own inverse.
#[inline(always)]
fn transpose(mut rows: [Block; 8]) -> [Block; 8] {
    swap_corners(&mut rows, [0, 2, 4, 6], 1, 0x55);
    swap_corners(&mut rows, [0, 1, 4, 5], 2, 0x33);
    swap_corners(&mut rows, [0, 1, 2, 3], 4, 0x0f);
    rows
}

/// Swaps the off-diagonal quarters of every square of side `2 * size`.
#[inline(always)]
fn swap_corners(rows: &mut [Block; 8], upper_rows: [usize; 4], size: usize, mask: u8) {
    for upper in upper_rows {
        let difference = (rows[upper].shift_down(size as u32) ^ rows[upper + size]) & Block::splat(mask);
        rows[upper + size] ^= difference;
        rows[upper] ^= difference.shift_up(size as u32);
    }
}
