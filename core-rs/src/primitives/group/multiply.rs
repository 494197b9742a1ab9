//! Multiples of points that have no table, and sums of them.

use std::borrow::Borrow;
use std::ops::Mul;

use super::Scalar;
use super::digits::{digit_count, signed_digits};
use super::point::{Addend, Point};
use crate::primitives::Secret;

const WIDTH: usize = 4;
const MULTIPLES: usize = 1 << (WIDTH - 1);
/// From so many terms on, buckets take fewer additions than a table for each.
const FEWEST_FOR_BUCKETS: usize = 64;

impl Point {
    /// Fills `multiples` with 1, 2, … times this point, and gives the last.
    pub(super) fn write_multiples(&self, multiples: &mut [Addend]) -> Self {
        let mut multiple = *self;
        multiples[0] = self.addend();
        for index in 1..multiples.len() {
            multiple.accumulate(&multiples[0]);
            multiples[index] = multiple.addend();
        }
        multiple
    }

    /// Adds a public digit times a point, given the point's multiples.
    pub(super) fn vartime_accumulate(&mut self, multiples: &[Addend], digit: i32) {
        match digit {
            0 => {}
            1.. => self.accumulate(&multiples[digit as usize - 1]),
            _ => self.accumulate(&multiples[digit.unsigned_abs() as usize - 1].negated()),
        }
    }

    /// The sum of each point times its secret scalar.
    pub fn multiscalar_mul(
        scalars: impl IntoIterator<Item: Borrow<Scalar>>,
        points: impl IntoIterator<Item: Borrow<Self>>,
    ) -> Self {
        let (scalars, points) = terms(scalars, points);
        interleave(&scalars, &points, |sum, multiples, digit| sum.accumulate(&Addend::look_up(multiples, digit)))
    }

    /// The sum of each point times its public scalar.
    pub fn vartime_multiscalar_mul(
        scalars: impl IntoIterator<Item: Borrow<Scalar>>,
        points: impl IntoIterator<Item: Borrow<Self>>,
    ) -> Self {
        let (scalars, points) = terms(scalars, points);
        match points.len() {
            ..FEWEST_FOR_BUCKETS => interleave(&scalars, &points, |sum, row, digit| sum.vartime_accumulate(row, digit)),
            _ => vartime_by_buckets(&scalars, &points),
        }
    }
}

fn terms(
    scalars: impl IntoIterator<Item: Borrow<Scalar>>,
    points: impl IntoIterator<Item: Borrow<Point>>,
) -> (Secret<Vec<Scalar>>, Vec<Point>) {
    let scalars = Secret::new(scalars.into_iter().map(|scalar| *scalar.borrow()).collect::<Vec<_>>());
    let points: Vec<_> = points.into_iter().map(|point| *point.borrow()).collect();
    // A term that was silently left out would be left out of a check.
    assert_eq!(scalars.len(), points.len());
    (scalars, points)
}

/// Each scalar's digits, one scalar after the other.
fn digits(scalars: &[Scalar], width: usize) -> Secret<Vec<i32>> {
    let mut digits = Secret::new(Vec::with_capacity(scalars.len() * digit_count(width)));
    scalars.iter().for_each(|scalar| digits.extend(signed_digits(scalar, width)));
    digits
}

/// All terms share their doublings (Straus 1964).
fn interleave(scalars: &[Scalar], points: &[Point], add: fn(&mut Point, &[Addend; MULTIPLES], i32)) -> Point {
    let (digits, mut rows) = (digits(scalars, WIDTH), vec![[Addend::IDENTITY; MULTIPLES]; points.len()]);
    for (point, row) in points.iter().zip(&mut rows) {
        point.write_multiples(row);
    }
    let mut sum = Point::IDENTITY;
    for position in (0..digit_count(WIDTH)).rev() {
        for (row, digits) in rows.iter().zip(digits.chunks(digit_count(WIDTH))) {
            add(&mut sum, row, digits[position]);
        }
        sum.double(if position > 0 { WIDTH } else { 0 });
    }
    sum
}

/// At each position, the points are sorted into a bucket for each digit (Pippenger 1976).
fn vartime_by_buckets(scalars: &[Scalar], points: &[Point]) -> Point {
    let width = (points.len().ilog2() as usize - 2).clamp(5, 10);
    let (digits, addends) = (digits(scalars, width), points.iter().map(|point| [point.addend()]).collect::<Vec<_>>());
    let (mut sum, mut buckets) = (Point::IDENTITY, vec![Point::IDENTITY; 1 << (width - 1)]);
    for position in (0..digit_count(width)).rev() {
        sum.double(width);
        let mut used = 0;
        for (addend, digits) in addends.iter().zip(digits.chunks(digit_count(width))) {
            if let magnitude @ 1.. = digits[position].unsigned_abs() as usize {
                buckets[magnitude - 1].vartime_accumulate(addend, digits[position].signum());
                used = used.max(magnitude);
            }
        }
        let mut running = Point::IDENTITY;
        for bucket in buckets[..used].iter_mut().rev() {
            running += std::mem::take(bucket);
            sum += &running;
        }
    }
    sum
}

impl<S: Borrow<Scalar>> Mul<S> for &Point {
    type Output = Point;

    fn mul(self, scalar: S) -> Point {
        Point::multiscalar_mul([scalar.borrow()], [self])
    }
}

impl<S: Borrow<Scalar>> Mul<S> for Point {
    type Output = Self;

    fn mul(self, scalar: S) -> Self {
        Mul::mul(&self, scalar)
    }
}
