//! Block operations on WebAssembly's 128-bit vectors.

use core::arch::wasm32::{
    i64x2_shl, i64x2_shr, u8x16_swizzle, u64x2, u64x2_extract_lane, u64x2_shr, u64x2_shuffle, v128,
};
pub use core::arch::wasm32::{v128_and as and, v128_xor as xor};

pub type Register = v128;
pub const NAME: &str = "simd128";

#[inline(always)]
pub const fn from_u128(value: u128) -> v128 {
    u64x2(value as u64, (value >> 64) as u64)
}

#[inline(always)]
pub fn to_u128(register: v128) -> u128 {
    u128::from(u64x2_extract_lane::<0>(register)) | u128::from(u64x2_extract_lane::<1>(register)) << 64
}

#[inline(always)]
pub fn spread_lowest_bit(register: v128) -> v128 {
    i64x2_shr(i64x2_shl(u64x2_shuffle::<0, 0>(register, register), 63), 63)
}

#[inline(always)]
pub fn shuffle(register: v128, pattern: [u8; 16]) -> v128 {
    u8x16_swizzle(register, from_u128(u128::from_le_bytes(pattern)))
}

// x86 has no shift of single bytes, so engines emulate one; a 64-bit shift is one instruction.
#[inline(always)]
pub fn shift_up(register: v128, bits: u32) -> v128 {
    i64x2_shl(register, bits)
}

#[inline(always)]
pub fn shift_down(register: v128, bits: u32) -> v128 {
    u64x2_shr(register, bits)
}
