//! What the protocols on authenticated bits have in common.

use super::Parameters;
use crate::circuit::{Circuit, Schedule};
use crate::link::cost::Cost;
use crate::ot::Malicious;
use crate::primitives::Secret;
use crate::sharing::buckets::Buckets;
use crate::sharing::triples::Order;
use crate::{Audience, Party, secret_bits};

pub const BASE_TRANSFERS: &str = "base transfers";
pub const INPUTS: &str = "inputs";
pub const TRIPLES: &str = "triples";
pub const EVALUATION: &str = "evaluation";
pub const OUTPUT: &str = "output";

pub struct Terms {
    pub schedule: Schedule,
    pub adversary: Malicious,
    pub buckets: Buckets,
    audiences: Vec<Audience>,
    /// How many random bits each AND gate needs besides its triple.
    bits_per_gate: usize,
}

impl Terms {
    pub fn new(circuit: &Circuit, schedule: Schedule, statistical_security: u32, bits_per_gate: usize) -> Self {
        let buckets = Buckets::new(schedule.and_gates(), secret_bits(statistical_security));
        Self {
            schedule,
            adversary: Malicious { statistical_security },
            buckets,
            audiences: circuit.audiences(),
            bits_per_gate,
        }
    }

    pub fn order(&self, gates: usize) -> Order {
        Order { triples: gates, bucket_size: self.buckets.size, bits: self.bits_per_gate * gates }
    }

    pub fn triples_cost(&self) -> Cost {
        self.buckets.cost(|gates| self.order(gates).cost(self.adversary))
    }

    pub fn parameters(&self) -> Parameters {
        let Buckets { size, cheating_bound, .. } = self.buckets;
        Parameters { bucket_size: Some(size), cheating_bound: Some(cheating_bound), ..Parameters::default() }
    }

    /// How many output wires `party` learns.
    pub fn outputs(&self, party: Party) -> usize {
        self.audiences.iter().filter(|audience| audience.includes(party)).count()
    }

    /// Those of the output `wires` that `party` learns.
    pub fn outputs_for<T: Copy>(&self, party: Party, wires: &[T]) -> Secret<Vec<T>> {
        let wires = wires.iter().zip(&self.audiences).filter(|(_, audience)| audience.includes(party));
        Secret::new(wires.map(|(wire, _)| *wire).collect())
    }

    /// For a protocol that holds `wire_bytes` for each live wire, and `gate_bytes` for each gate of a batch.
    pub fn memory(&self, wire_bytes: u64, gate_bytes: u64) -> u64 {
        let wires = self.schedule.width() as u64
            + 2 * (self.schedule.input_bits().total() + self.schedule.output_bits()) as u64;
        let largest = self.buckets.batches().next().unwrap_or(0);
        let batch = self.order(largest).memory() + gate_bytes * largest as u64;
        super::plan::memory(&self.schedule, wire_bytes * wires + batch)
    }
}
