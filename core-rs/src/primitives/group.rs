//! The ristretto255 group, with the shortcuts that make many operations on it cheap.
//!
//! Comments throughout the core follow the papers and write the group multiplicatively; the code writes it additively.

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::Identity;
pub use curve25519_dalek::{RistrettoPoint as Point, Scalar};
use subtle::{ConditionallyNegatable, ConditionallySelectable, ConstantTimeEq};

/// The canonical encoding of a point.
pub type Encoded = [u8; 32];

pub const GENERATOR: Point = RISTRETTO_BASEPOINT_POINT;

pub fn encode(point: &Point) -> Encoded {
    point.compress().to_bytes()
}

/// `None` unless `bytes` are a canonical encoding.
pub fn decode(bytes: &Encoded) -> Option<Point> {
    CompressedRistretto(*bytes).decompress()
}

/// Encodes twice each point, which in a batch needs no square roots and costs an eighth of [`encode`].
///
/// Doubling is a bijection, so a point that is only hashed may be encoded this way as it is. To send one, halve
/// its exponent first.
pub fn encode_doubled(points: &[Point]) -> Vec<Encoded> {
    Point::double_and_compress_batch(points).into_iter().map(|point| point.to_bytes()).collect()
}

/// The encodings of g^e for each exponent, in constant time.
pub fn encode_powers(exponents: &[Scalar]) -> Vec<Encoded> {
    encode_doubled(&exponents.iter().map(|exponent| Point::mul_base(&exponent.div_by_2())).collect::<Vec<_>>())
}

/// The digits of `scalar` in base 2^`width`, lowest first, each from −2^(width − 1) to 2^(width − 1) − 1.
fn signed_digits(scalar: &Scalar, width: usize) -> impl Iterator<Item = i32> {
    let mut bytes = [0; 36];
    bytes[..32].copy_from_slice(scalar.as_bytes());
    let mut carry = 0;
    (0..digit_count(width)).map(move |position| {
        let start = position * width;
        let window = u32::from_le_bytes(std::array::from_fn(|i| bytes[start / 8 + i])) >> (start % 8);
        let digit = (window & ((1 << width) - 1)) as i32 + carry;
        carry = (digit + (1 << (width - 1))) >> width;
        digit - (carry << width)
    })
}

/// A scalar has 253 bits; two more absorb the last carry.
const fn digit_count(width: usize) -> usize {
    255_usize.div_ceil(width)
}

/// For each digit position, the multiples of a base by 1 to 2^(`WIDTH` − 1) times that position's weight.
///
/// A multiplication is then one addition a digit. The library's own table is slightly faster to use but takes ten
/// times as long to build, since it inverts once for each entry.
pub struct Table<const WIDTH: usize>(Vec<Point>);

impl<const WIDTH: usize> Table<WIDTH> {
    const ROW: usize = 1 << (WIDTH - 1);

    pub fn new(base: &Point) -> Self {
        let mut multiples = Vec::with_capacity(digit_count(WIDTH) * Self::ROW);
        let mut unit = *base;
        for _ in 0..digit_count(WIDTH) {
            let mut multiple = unit;
            multiples.push(multiple);
            for _ in 1..Self::ROW {
                multiple += unit;
                multiples.push(multiple);
            }
            unit = multiple + multiple;
        }
        Self(multiples)
    }

    /// The base times a secret scalar: every entry is read, whatever the digits.
    pub fn mul(&self, scalar: &Scalar) -> Point {
        let mut sum = Point::identity();
        for (row, digit) in self.0.chunks_exact(Self::ROW).zip(signed_digits(scalar, WIDTH)) {
            let sign = digit >> 31;
            let magnitude = (digit ^ sign) - sign;
            let mut term = Point::identity();
            for (multiple, factor) in row.iter().zip(1..) {
                term.conditional_assign(multiple, magnitude.ct_eq(&factor));
            }
            term.conditional_negate(((sign & 1) as u8).into());
            sum += term;
        }
        sum
    }

    /// The base times a public scalar.
    pub fn vartime_mul(&self, scalar: &Scalar) -> Point {
        let rows = self.0.chunks_exact(Self::ROW).zip(signed_digits(scalar, WIDTH));
        rows.fold(Point::identity(), |sum, (row, digit)| match digit {
            0 => sum,
            1.. => sum + row[digit as usize - 1],
            _ => sum - row[digit.unsigned_abs() as usize - 1],
        })
    }
}

/// Multiplies one base by many scalars, through a table if it will be used often enough to pay for one.
pub enum Multiplier {
    Direct(Point),
    Tabled(Table<4>),
}

impl Multiplier {
    pub fn new(base: &Point, uses: usize) -> Self {
        if uses < 4 { Self::Direct(*base) } else { Self::Tabled(Table::new(base)) }
    }

    pub fn mul(&self, scalar: &Scalar) -> Point {
        match self {
            Self::Direct(base) => base * scalar,
            Self::Tabled(table) => table.mul(scalar),
        }
    }

    pub fn vartime_mul(&self, scalar: &Scalar) -> Point {
        match self {
            Self::Direct(base) => base * scalar,
            Self::Tabled(table) => table.vartime_mul(scalar),
        }
    }
}

/// g^e for a public exponent, such as one that follows from an opened seed.
pub fn vartime_mul_base(exponent: &Scalar) -> Point {
    static TABLE: std::sync::LazyLock<Table<9>> = std::sync::LazyLock::new(|| Table::new(&GENERATOR));
    TABLE.vartime_mul(exponent)
}
