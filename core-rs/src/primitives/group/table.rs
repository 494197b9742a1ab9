//! Many multiples of one base.

use std::sync::LazyLock;

use super::Scalar;
use super::digits::{digit_count, signed_digits};
use super::point::{Addend, GENERATOR, Point};

/// For each digit position, the multiples of a base by 1 to `ROW` times that position's weight. A multiplication is
/// then one addition a digit. `ROW` is a power of two.
pub struct Table<const ROW: usize>(Vec<[Addend; ROW]>);

impl<const ROW: usize> Table<ROW> {
    const WIDTH: usize = ROW.ilog2() as usize + 1;

    pub fn new(base: &Point) -> Self {
        const { assert!(ROW >= 2 && ROW.is_power_of_two()) };
        let (mut rows, mut unit) = (vec![[Addend::IDENTITY; ROW]; digit_count(Self::WIDTH)], *base);
        for row in &mut rows {
            unit = unit.write_multiples(row);
            unit.double(1);
        }
        Self(rows)
    }

    fn sum(&self, scalar: &Scalar, add: impl Fn(&mut Point, &[Addend; ROW], i32)) -> Point {
        let mut sum = Point::IDENTITY;
        self.0.iter().zip(signed_digits(scalar, Self::WIDTH)).for_each(|(row, digit)| add(&mut sum, row, digit));
        sum
    }

    /// The base times a secret scalar: every entry is read, whatever the digits.
    pub fn mul(&self, scalar: &Scalar) -> Point {
        self.sum(scalar, |sum, row, digit| sum.accumulate(&Addend::look_up(row, digit)))
    }

    /// The base times a public scalar.
    pub fn vartime_mul(&self, scalar: &Scalar) -> Point {
        self.sum(scalar, |sum, row, digit| sum.vartime_accumulate(row, digit))
    }
}

/// Multiplies one base by many scalars, through a table if it will be used often enough to pay for one.
pub enum Multiplier {
    Direct(Box<Point>),
    Tabled(Table<8>),
}

impl Multiplier {
    pub fn new(base: &Point, uses: usize) -> Self {
        if uses < 4 { Self::Direct(Box::new(*base)) } else { Self::Tabled(Table::new(base)) }
    }

    pub fn mul(&self, scalar: &Scalar) -> Point {
        match self {
            Self::Direct(base) => **base * scalar,
            Self::Tabled(table) => table.mul(scalar),
        }
    }

    pub fn vartime_mul(&self, scalar: &Scalar) -> Point {
        match self {
            Self::Direct(base) => Point::vartime_multiscalar_mul([scalar], [&**base]),
            Self::Tabled(table) => table.vartime_mul(scalar),
        }
    }
}

impl Point {
    /// g^e for a secret exponent.
    pub fn mul_base(exponent: &Scalar) -> Self {
        static TABLE: LazyLock<Table<8>> = LazyLock::new(|| Table::new(&GENERATOR));
        TABLE.mul(exponent)
    }
}

/// g^e for a public exponent, such as one that follows from an opened seed.
pub fn vartime_mul_base(exponent: &Scalar) -> Point {
    static TABLE: LazyLock<Table<128>> = LazyLock::new(|| Table::new(&GENERATOR));
    TABLE.vartime_mul(exponent)
}
