//! The ristretto255 group on SIMD lanes, with the shortcuts that make many operations on it cheap.
//!
//! Scalars are curve25519-dalek's. Its points, against which ours are tested, take 32-bit steps in WebAssembly.
//! Comments throughout the core follow the papers and write the group multiplicatively; the code writes it additively.

mod coding;
mod constants;
mod digits;
mod field;
mod lanes;
mod limbs;
mod multiply;
mod point;
mod roots;
mod table;

pub use coding::{Encoded, decode, decode_two, encode, encode_doubled, encode_two};
pub use curve25519_dalek::Scalar;
pub use point::{GENERATOR, Point};
pub use table::{Multiplier, Table, vartime_mul_base};

/// The encodings of g^e for each exponent, in constant time.
pub fn encode_powers(exponents: &[Scalar]) -> Vec<Encoded> {
    encode_doubled(&exponents.iter().map(|exponent| Point::mul_base(&exponent.div_by_2())).collect::<Vec<_>>())
}
