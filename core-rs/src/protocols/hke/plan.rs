//! What a run of the protocol costs.

use super::{BUILDING, CHECKING, COIN_TOSS, CONSISTENCY, EVALUATION, OUTPUT, SHARING, TRANSFER};
use crate::PerParty;
use crate::circuit::Schedule;
use crate::garble::translation::{input_rows_bytes, output_rows_bytes};
use crate::garble::{Family, TABLE_BYTES};
use crate::link::cost::{coding, fixed_base, multiples, public_base};
use crate::ot::naor_pinkas::{SETUP_BYTES, answer_bytes, query_bytes};
use crate::primitives::Sliced;
use crate::protocols::cut_and_choose::odds::Odds;
use crate::protocols::plan::{PhasePlan, Plan, memory};
use crate::tools::{coin_toss, equality};

pub fn plan(schedule: &Schedule, odds: Odds) -> Plan {
    let (inputs, outputs) = (schedule.input_bits(), schedule.output_bits());
    let (all, half) = (odds.circuits as u64, odds.circuits as u64 / 2);
    // A polynomial has one coefficient more than there are check circuits.
    let coefficients = 2 * outputs as u64 * (half + 1);
    let garbling = |circuits: u64| Family::cost(schedule, circuits as usize);

    // Each closure gives a party's bytes and work from the number of its own input bits and of its peer's.
    let phase = |name, costs: &dyn Fn(usize, usize) -> (u64, u64)| {
        PhasePlan::new(name, PerParty::from_fn(|party| costs(inputs[party], inputs[party.peer()])))
    };
    let phases = vec![
        phase(TRANSFER, &|mine, theirs| {
            let bytes = (SETUP_BYTES + query_bytes(mine)) as u64 + all * answer_bytes(theirs) as u64;
            (bytes, fixed_base(mine) + coding(theirs) + theirs as u64 * multiples(odds.circuits))
        }),
        phase(SHARING, &|_, _| (32 * coefficients, coefficients * (fixed_base(1) + coding(1)))),
        phase(BUILDING, &|mine, _| (32 * all, garbling(all) + all * fixed_base(2 * mine))),
        phase(COIN_TOSS, &|_, _| (coin_toss::BYTES as u64, 0)),
        phase(CHECKING, &|mine, theirs| {
            let work =
                coefficients * public_base(1) + garbling(half) + half * (public_base(2 * theirs) + fixed_base(mine));
            (half * 32 * (1 + 2 * outputs as u64), work)
        }),
        phase(CONSISTENCY, &|mine, theirs| {
            (half * (input_rows_bytes(mine) + 32 * mine) as u64, half * public_base(theirs))
        }),
        phase(EVALUATION, &|mine, _| {
            let circuit = TABLE_BYTES as u64 * schedule.and_gates() + output_rows_bytes(outputs, 32) as u64;
            (half * circuit, 2 * garbling(half) + half * fixed_base(mine))
        }),
        phase(OUTPUT, &|_, _| (2 * equality::bytes(outputs) as u64, half * fixed_base(outputs))),
    ];

    let per_circuit = 256 * inputs.total() as u64 + 640 * outputs as u64;
    Plan {
        parameters: odds.into(),
        phases,
        cut_phase: Some(COIN_TOSS),
        rounds: 8 + coin_toss::ROUNDS + 2 * equality::ROUNDS,
        // A party garbles one batch while it evaluates another.
        memory_bytes: memory(schedule, 3 * size_of::<Sliced>() as u64, (all + 4) * per_circuit),
    }
}
