//! A builder's keys for its own input, and the logarithm check that ties them to its oblivious-transfer queries.
//!
//! The keys for 0 and 1 are g^a and C/g^a′, with the peer's C, and the query for that wire is g^k or C/g^k. The builder
//! knows the logarithm of query / key only when both stand for the same bit, since otherwise it would know that of C.

use subtle::ConditionallySelectable;
use zeroize::Zeroizing;

use crate::Party;
use crate::garble::{Blueprint, translation};
use crate::link::{Link, Step, cost};
use crate::primitives::bytes::choice;
use crate::primitives::group::{self, Encoded, Point, Scalar};

const BATCH: usize = 128;

/// a and a′ for each wire.
fn exponents(blueprint: &Blueprint) -> impl Iterator<Item = [Scalar; 2]> {
    let mut prg = blueprint.prg("input keys");
    std::iter::repeat_with(move || [prg.scalar(), prg.scalar()])
}

/// The translation rows of the builder's own input wires. If the circuit is the peer's, its seed has been opened
/// and nothing here is secret.
pub async fn rows(link: &Link, blueprint: &Blueprint, builder: Party, c: &Point) -> Vec<u8> {
    type Method = (fn(&Scalar) -> Point, fn(usize) -> u64);
    let (power, cost): Method = if builder == link.me() {
        (Point::mul_base, cost::fixed_base)
    } else {
        (group::vartime_mul_base, cost::public_base)
    };
    let mut exponents = exponents(blueprint);
    let mut keys = Zeroizing::new(Vec::with_capacity(2 * blueprint.inputs[builder].len()));
    for wires in blueprint.inputs[builder].chunks(BATCH) {
        let points = exponents.by_ref().take(wires.len()).flat_map(|[zero, one]| [power(&zero), c - power(&one)]);
        keys.extend(group::encode_doubled(&Zeroizing::new(points.collect::<Vec<_>>())));
        link.worked(cost(2 * wires.len())).await;
    }
    translation::input_rows(blueprint, builder, keys.as_chunks().0)
}

/// For each wire the logarithm of query / key, given the input and the k of each query.
pub fn logarithms(link: &Link, blueprint: &Blueprint, input: &[bool], query_exponents: &[Scalar]) -> Vec<Scalar> {
    let wires = input.iter().zip(query_exponents).zip(exponents(blueprint)).enumerate();
    let logarithm = |(wire, ((&bit, k), [zero, one])): (usize, ((&bool, &Scalar), [Scalar; 2]))| {
        let bit = bit ^ link.deviates(Step::FlipInput { circuit: blueprint.index, wire });
        Scalar::conditional_select(&(k - zero), &(one - k), choice(bit))
    };
    wires.map(logarithm).collect()
}

/// The keys that these logarithms vouch for. The check is that each has a row in its circuit.
pub async fn vouched_keys(link: &Link, queries: &[Point], logarithms: &[Scalar]) -> Vec<Encoded> {
    let mut keys = Vec::with_capacity(queries.len());
    for (queries, logarithms) in queries.chunks(BATCH).zip(logarithms.chunks(BATCH)) {
        let points =
            queries.iter().zip(logarithms).map(|(query, logarithm)| query - group::vartime_mul_base(logarithm));
        keys.extend(group::encode_doubled(&points.collect::<Vec<_>>()));
        link.worked(cost::public_base(queries.len())).await;
    }
    keys
}
