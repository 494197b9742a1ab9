//! Walks that involve no cryptography: evaluation in the clear, and measuring.

use std::ops::BitXor;

use serde::Serialize;

use super::{Schedule, Walk};
use crate::{Error, Party, PerParty, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// XOR, NOT and AND gates together.
    pub gates: u64,
    pub and_gates: u64,
    /// The most AND gates on any path from an input to an output.
    pub and_depth: u32,
}

#[derive(Clone, Copy)]
struct Depth(u32);

impl BitXor for Depth {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl Schedule {
    /// The output wires for these input wires.
    pub fn evaluate(&self, inputs: PerParty<&[bool]>) -> Result<Vec<bool>> {
        for party in Party::BOTH {
            require_width(party, inputs[party].len(), self.input_bits()[party])?;
        }
        Ok(Walk::new(self, [false, true], inputs).finish_with(|a, b| a & b))
    }

    pub fn stats(&self) -> Stats {
        let inputs = PerParty::from_fn(|party| vec![Depth(0); self.input_bits()[party]]);
        let outputs = Walk::new(self, [Depth(0); 2], inputs.as_slices()).finish_with(|a, b| Depth((a ^ b).0 + 1));
        let and_depth = outputs.iter().map(|depth| depth.0).max().unwrap_or(0);
        Stats { gates: self.gates(), and_gates: self.and_gates(), and_depth }
    }
}

pub(crate) fn require_width(party: Party, given: usize, expected: usize) -> Result<()> {
    if given == expected {
        return Ok(());
    }
    Err(Error::InvalidInput(format!("The circuit takes {expected} bits from {}, not {given}.", party.name())))
}
