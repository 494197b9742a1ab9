//! The recovery circuit, and the opening that ties Alice's δ in it to that of her output labels.
//!
//! The circuit compares δ with Bob's guess in gates. The shortcut of Lindell's protocol, in which Bob has one input
//! bit, would let him simply set that bit in the circuits that he builds.

use crate::circuit::{Circuit, Operation, ValueType};
use crate::link::cost::Cost;
use crate::link::{Link, scalar_bytes};
use crate::ot::naor_pinkas::{Receiver, Sender};
use crate::{Audience, Check, Party, Result};

/// Alice's input if the guess is δ, and zeros otherwise, under a pad that is Bob's last input.
pub fn circuit(alice_bits: usize, compared_bits: usize) -> Result<Circuit> {
    let mut circuit = Circuit::default();
    let input = circuit.add_input("input", Party::Alice, ValueType::Uint(alice_bits))?;
    let delta = circuit.add_input("delta", Party::Alice, ValueType::Uint(compared_bits))?;
    let guess = circuit.add_input("guess", Party::Bob, ValueType::Uint(compared_bits))?;
    let knows = circuit.apply(Operation::Equal, [&delta, &guess]);
    let recovered = circuit.apply(Operation::Mask, [&knows, &input]);
    circuit.add_output("recovered", Audience::Bob, ValueType::Uint(alice_bits), recovered);
    circuit.with_padded_outputs(Audience::Bob)
}

pub fn opening_cost(compared_bits: usize) -> Cost {
    Cost::alice(32, 0) * compared_bits
}

/// Alice shows the k of her queries for δ, which start at `first_wire`.
pub async fn open_delta(link: &Link, queries: &Receiver, first_wire: usize) -> Result<()> {
    link.send("query openings", &scalar_bytes(&queries.exponents()[first_wire..])).await
}

pub async fn check_delta(link: &Link, queries: &Sender, first_wire: usize, delta: &[bool]) -> Result<()> {
    let openings = link.receive("query openings", 32 * delta.len()).await?.scalars()?;
    let mut wires = (first_wire..).zip(&openings).zip(delta);
    Check::RecoveryInput.require(wires.all(|((wire, k), &bit)| queries.opens_to(wire, k, bit)))
}
