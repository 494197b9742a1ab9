//! Block operations on a plain integer: the twin of the SIMD ones, for native tests.

pub type Register = u128;
pub const NAME: &str = "portable";

#[inline(always)]
pub const fn from_u128(value: u128) -> u128 {
    value
}

#[inline(always)]
pub fn to_u128(register: u128) -> u128 {
    register
}

#[inline(always)]
pub fn xor(a: u128, b: u128) -> u128 {
    a ^ b
}

#[inline(always)]
pub fn and(a: u128, b: u128) -> u128 {
    a & b
}

#[inline(always)]
pub fn spread_lowest_bit(register: u128) -> u128 {
    (register & 1).wrapping_neg()
}

#[inline(always)]
pub fn shuffle(register: u128, pattern: [u8; 16]) -> u128 {
    let bytes = register.to_le_bytes();
    u128::from_le_bytes(std::array::from_fn(|i| bytes[usize::from(pattern[i])]))
}

#[inline(always)]
pub fn shift_up(register: u128, bits: u32) -> u128 {
    register << bits
}

#[inline(always)]
pub fn shift_down(register: u128, bits: u32) -> u128 {
    register >> bits
}
