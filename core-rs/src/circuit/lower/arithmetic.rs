//! Integer operations with one AND gate for each carry, after Kolesnikov, Sadeghi and Schneider (2009).
//!
//! A wide operation is a chain of calls to one block, so its gates take little memory.

use super::Lowering;
use crate::circuit::{Builder, Wire, Word};

/// How many bits of each operand one call takes.
const PIECE_BITS: usize = 256;
/// How many bits of the multiplier one call takes.
const MULTIPLIER_ROWS: usize = 32;

fn pieces(word: &Word, size: usize) -> impl Iterator<Item = Word> {
    word.chunks(size).into_iter()
}

/// The sum, with its carry as the highest bit.
fn ripple_add<'a>(a: &[Wire<'a>], b: &[Wire<'a>], mut carry: Wire<'a>) -> Vec<Wire<'a>> {
    let mut sum = Vec::with_capacity(a.len() + 1);
    for (&a, &b) in a.iter().zip(b) {
        let a_plus_carry = a ^ carry;
        sum.push(a_plus_carry ^ b);
        carry = carry ^ (a_plus_carry & (b ^ carry));
    }
    sum.push(carry);
    sum
}

pub fn xor(lowering: &mut Lowering, a: &Word, b: &Word) -> Word {
    let results = pieces(a, PIECE_BITS).zip(pieces(b, PIECE_BITS)).map(|(a, b)| {
        let bits = a.bits();
        lowering.call(("xor", [bits, 0, 0]), [&a, &b], || {
            Builder::build(2 * bits, |_, wires| (0..bits).map(|i| wires[i] ^ wires[bits + i]).collect())
        })
    });
    Word::join(&results.collect::<Vec<_>>())
}

pub fn mask(lowering: &mut Lowering, operand: &Word) -> Word {
    let (keep, value) = operand.split_at(1);
    let results = pieces(&value, PIECE_BITS).map(|piece| {
        lowering.call(("mask", [piece.bits(), 0, 0]), [&keep, &piece], || {
            Builder::build(1 + piece.bits(), |_, wires| wires[1..].iter().map(|&bit| bit & wires[0]).collect())
        })
    });
    Word::join(&results.collect::<Vec<_>>())
}

pub fn add(lowering: &mut Lowering, a: &Word, b: &Word) -> Word {
    let mut carry = Word::constant([false]);
    let mut sums = Vec::new();
    for (a, b) in pieces(a, PIECE_BITS).zip(pieces(b, PIECE_BITS)) {
        let bits = a.bits();
        let result = lowering.call(("add", [bits, 0, 0]), [&a, &b, &carry], || {
            Builder::build(2 * bits + 1, |_, wires| ripple_add(&wires[..bits], &wires[bits..2 * bits], wires[2 * bits]))
        });
        sums.push(result.slice(0..bits));
        carry = result.slice(bits..bits + 1);
    }
    Word::join(sums.iter().chain([&carry]))
}

pub fn greater_than(lowering: &mut Lowering, a: &Word, b: &Word) -> Word {
    pieces(a, PIECE_BITS).zip(pieces(b, PIECE_BITS)).fold(Word::constant([false]), |so_far, (a, b)| {
        let bits = a.bits();
        lowering.call(("greater than", [bits, 0, 0]), [&a, &b, &so_far], || {
            Builder::build(2 * bits + 1, |_, wires| {
                // Where the bits are equal the lower bits decide, and otherwise a's bit does.
                let step = |lower, i: usize| wires[i] ^ ((wires[i] ^ lower) & (wires[bits + i] ^ lower));
                vec![(0..bits).fold(wires[2 * bits], step)]
            })
        })
    })
}

/// Long multiplication: each row adds `a` times one bit of `b` to the running sum, whose lowest bit is then final.
pub fn multiply(lowering: &mut Lowering, a: &Word, b: &Word) -> Word {
    let bits = a.bits();
    let mut product = Vec::new();
    // Empty before the first row, so that the first block knows it to be zero.
    let mut running = Word::default();
    for multiplier in pieces(b, MULTIPLIER_ROWS) {
        let (rows, running_bits) = (multiplier.bits(), running.bits());
        let result = lowering.call(("multiply", [bits, rows, running_bits]), [a, &multiplier, &running], || {
            Builder::build(bits + rows + running_bits, |builder, wires| {
                let mut sum = wires[bits + rows..].to_vec();
                sum.resize(bits, builder.constant(false));
                for row in 0..rows {
                    let addend: Vec<_> = wires[..bits].iter().map(|&bit| bit & wires[bits + row]).collect();
                    let upper = sum.split_off(row);
                    sum.extend(ripple_add(&upper, &addend, builder.constant(false)));
                }
                sum
            })
        });
        product.push(result.slice(0..rows));
        running = result.slice(rows..rows + bits);
    }
    Word::join(product.iter().chain([&running]))
}
