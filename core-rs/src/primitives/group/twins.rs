//! Two unrelated points, one in each lane, with the same formulas as [`Point`]. Nothing moves between lanes, and a
//! product that a step does not need can be left out, so this is the faster form for secret multiples in bulk.

use std::array::from_fn;
use std::hint::black_box;

use subtle::Choice;

use super::Scalar;
use super::constants::TWO_D;
use super::digits::{digit_count, signed_digits};
use super::field::Pair;
use super::lanes::Lanes;
use super::point::Point;
use crate::primitives::{Operation, Secret};

const WIDTH: usize = 4;
const MULTIPLES: usize = 1 << (WIDTH - 1);

#[derive(Clone, Copy)]
pub(super) struct Twins {
    pub x: Pair,
    pub y: Pair,
    pub t: Pair,
    pub z: Pair,
}

/// Y − X, Y + X and 2d·T, for Z = 1.
pub(super) type Affine = [Pair; 3];
/// The same for any Z, and then 2Z.
type Addend = [Pair; 4];

const NO_ADDEND: Addend = [Pair::ONE, Pair::ONE, Pair::ZERO, Pair::small([2, 2])];

impl Twins {
    pub const IDENTITY: Self = Self { x: Pair::ZERO, y: Pair::ONE, t: Pair::ZERO, z: Pair::ONE };

    #[inline(never)]
    pub fn new([first, second]: [&Point; 2]) -> Self {
        let ([x, y], [t, z]) = (first.xy.transpose(&second.xy), first.tz.transpose(&second.tz));
        Self { x, y, t, z }
    }

    pub fn points(&self) -> [Point; 2] {
        Point::two(&self.x, &self.y, &self.t, &self.z)
    }

    pub fn affine(&self, z_inverse: &Pair) -> Affine {
        let (x, y) = (self.x.times(z_inverse), self.y.times(z_inverse));
        [y - x, y + x, (x * y).times(&TWO_D)]
    }

    #[inline(never)]
    fn addend(&self) -> Addend {
        [self.y - self.x, self.y + self.x, self.t.times(&TWO_D), self.z + self.z]
    }

    pub fn add_affine(&mut self, [difference, sum, t]: &Affine) {
        self.add_parts([difference, sum, t], &(self.z + self.z));
    }

    fn add(&mut self, [difference, sum, t, z]: &Addend) {
        self.add_parts([difference, sum, t], &self.z.times(z));
    }

    #[inline(never)]
    fn add_parts(&mut self, [difference, sum, t]: [&Pair; 3], d: &Pair) {
        let (a, b, c) = ((self.y - self.x).times(difference), (self.y + self.x).times(sum), self.t.times(t));
        self.complete([&(b - a), &(*d - c), &(*d + c), &(b + a)], true);
    }

    /// Multiplies by 2^`count`. Doubling does not read T, so only the last one makes it.
    #[inline(never)]
    pub fn double(&mut self, count: usize) {
        for left in (0..count).rev() {
            let (a, b, zz, sum) = (self.x.square(), self.y.square(), self.z.square(), (self.x + self.y).square());
            let (g, h) = (b - a, b + a);
            self.complete([&(sum - h), &(zz + zz - g), &g, &h], left == 0);
        }
    }

    #[inline(always)]
    fn complete(&mut self, [e, f, g, h]: [&Pair; 4], needs_t: bool) {
        self.x.set_to_product(e, f);
        self.y.set_to_product(g, h);
        self.z.set_to_product(f, g);
        if needs_t {
            self.t.set_to_product(e, h);
        }
    }

    fn multiples(mut self) -> [Addend; MULTIPLES] {
        let mut multiples = [self.addend(); MULTIPLES];
        for index in 1..MULTIPLES {
            self.add(&multiples[0]);
            multiples[index] = self.addend();
        }
        multiples
    }
}

/// Each lane's digit times its point. All multiples are read, whatever the digits.
#[inline(never)]
fn look_up(multiples: &[Addend; MULTIPLES], digits: [i32; 2]) -> Addend {
    let signs = digits.map(|digit| digit >> 31);
    let magnitudes: [i32; 2] = from_fn(|lane| (digits[lane] ^ signs[lane]) - signs[lane]);
    // All bits are set just if the two are equal. The barrier keeps the compiler from making a branch of that.
    let mask = |factor| Lanes::from_bits(magnitudes.map(|size| ((i64::from(size ^ factor as i32) - 1) >> 63) as u64));
    let masks: [_; MULTIPLES + 1] = black_box(from_fn(mask));
    let gather = |part: usize| {
        let multiples = multiples.iter().zip(&masks[1..]).map(|(multiple, &mask)| (&multiple[part], mask));
        Pair::gather(multiples.chain([(&NO_ADDEND[part], masks[0])]))
    };
    let (difference, sum, is_negative) = (gather(0), gather(1), signs.map(|sign| Choice::from((sign & 1) as u8)));
    [
        difference.select(&sum, is_negative),
        sum.select(&difference, is_negative),
        gather(2).negate_if(is_negative),
        gather(3),
    ]
}

/// Two sums of `N` secret multiples each, in constant time. The terms share their doublings (Straus 1964).
pub fn two_sums<const N: usize>(scalars: [[&Scalar; N]; 2], points: [[&Point; N]; 2]) -> [Point; 2] {
    Operation::VariableBase.count(2);
    let multiples: [_; N] = from_fn(|term| Twins::new([points[0][term], points[1][term]]).multiples());
    let digits: [_; N] = from_fn(|term| {
        let [first, second] = scalars.map(|scalars| signed_digits(scalars[term], WIDTH));
        Secret::new(first.zip(second).map(<[i32; 2]>::from).collect::<Vec<_>>())
    });
    let mut sums = Twins::IDENTITY;
    for position in (0..digit_count(WIDTH)).rev() {
        multiples.iter().zip(&digits).for_each(|(multiples, digits)| sums.add(&look_up(multiples, digits[position])));
        sums.double(if position > 0 { WIDTH } else { 0 });
    }
    sums.points()
}

/// Each point times its own secret scalar. Two cost as much as one.
pub fn mul_each(points: &[Point], scalars: &[Scalar]) -> Secret<Vec<Point>> {
    assert_eq!(points.len(), scalars.len());
    let mut products = Secret::new(Vec::with_capacity(points.len() + 1));
    for (points, scalars) in points.chunks(2).zip(scalars.chunks(2)) {
        let ends = [0, points.len() - 1];
        products.extend(two_sums(ends.map(|end| [&scalars[end]]), ends.map(|end| [&points[end]])));
    }
    products.truncate(points.len());
    products
}
