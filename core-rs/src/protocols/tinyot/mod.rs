//! TinyOT: Nielsen, Nordholt, Orlandi and Burra (2012).
//!
//! Every wire is a bit that is shared between the parties, each share under a MAC. XOR gates are free. An AND gate uses
//! up a triple and opens two masked bits, so each level of AND gates takes one round. The MACs of all that was opened
//! are checked together, before any output is.
//!
//! **Security:** against a malicious peer, with abort, in the random-oracle model. It is not fair: a cheater can learn
//! the output and then stop.
//!
//! **Deviations** from the paper:
//!
//! - Its triples come from authenticated local ANDs and authenticated transfers. Ours are the later and cheaper ones of
//!   [`crate::sharing::triples`], over [`crate::ot::extension`], and gates use them by Beaver's method.
//! - Triples are made in batches as the circuit goes, so memory does not grow with its length. The buckets are sized
//!   so that the bounds of all batches sum to at most 2^−max(ρ, 40). A level that spans two batches takes two rounds.
//! - A party authenticates its input bits directly, in place of masking them with authenticated random ones.
//! - A MAC has 126 secret bits.

use super::authenticated::{BASE_TRANSFERS, EVALUATION, INPUTS, OUTPUT, TRIPLES, Terms};
use super::{PhasePlan, Plan, Prepared, Role};
use crate::circuit::{Circuit, Walk};
use crate::link::Link;
use crate::link::cost::Cost;
use crate::primitives::Secret;
use crate::sharing::opening::{self, Opening};
use crate::sharing::triples::{self, Triple};
use crate::sharing::{Authenticator, Share};
use crate::{Error, Result};

/// So many AND gates take about as long as a round across a continent.
const GATES_PER_ROUND: u64 = 1000;
const MAX_ROUNDS: u64 = 1 << 24;

pub(super) fn prepare(circuit: Circuit, statistical_security: u32) -> Result<Box<dyn Prepared>> {
    let schedule = circuit.lower_for_rounds(GATES_PER_ROUND)?;
    if schedule.and_level_count() > MAX_ROUNDS {
        return Err(Error::LimitExceeded(
            "tinyot is limited to 2^24 rounds, one for each level of AND gates. Use wrk-2017.".into(),
        ));
    }
    Ok(Box::new(TinyOt(Terms::new(&circuit, schedule, statistical_security, 0))))
}

struct TinyOt(Terms);

impl TinyOt {
    /// Either party's role.
    async fn role(&self, link: &Link, input: &[bool]) -> Result<Vec<bool>> {
        let terms @ Terms { schedule, buckets, .. } = &self.0;

        link.phase(BASE_TRANSFERS).await;
        let mut authenticator = Authenticator::open(link, terms.adversary).await?;

        link.phase(INPUTS).await;
        let inputs = authenticator.inputs(input, schedule.input_bits()[link.peer()]).await?;
        let mut walk = Secret::new(Walk::new(schedule, [Share::default(), authenticator.one()], inputs.as_slices()));

        let mut opening = Opening::new(&mut authenticator);
        for gates in buckets.batches() {
            link.phase(TRIPLES).await;
            let (triples, _) = terms.order(gates).make(&mut authenticator).await?;
            link.phase(EVALUATION).await;
            evaluate(&mut walk, &mut opening, &triples).await?;
        }
        let outputs = Secret::new(walk.finish());

        // A lie about an opened bit changes the function, so it must be found before any output is shown.
        link.phase(OUTPUT).await;
        opening.finish(&[]).await?;
        let [theirs, mine] = [link.peer(), link.me()].map(|party| terms.outputs_for(party, &outputs));
        Opening::new(&mut authenticator).finish_with_outputs(&theirs, &mine).await
    }

    /// The gates of each round of the evaluation.
    fn rounds(&self) -> impl Iterator<Item = usize> {
        let (mut levels, mut batches) = (self.0.schedule.and_levels(), self.0.buckets.batches());
        let (mut in_level, mut in_batch) = (0, 0);
        std::iter::from_fn(move || {
            if in_level == 0 {
                in_level = levels.next()?;
            }
            if in_batch == 0 {
                in_batch = batches.next()?;
            }
            let gates = in_level.min(in_batch);
            (in_level, in_batch) = (in_level - gates, in_batch - gates);
            Some(gates)
        })
    }
}

/// As many AND gates as there are `triples`, a level at a time.
async fn evaluate(walk: &mut Walk<'_, Share>, opening: &mut Opening<'_>, mut triples: &[Triple]) -> Result<()> {
    while !triples.is_empty()
        && let Some((gates, slots)) = walk.next_ands(triples.len())
    {
        let level;
        (level, triples) = triples.split_at(gates.len());
        let operands = Secret::new(gates.iter().map(|gate| gate.operands(slots)).collect::<Vec<_>>());
        let masked = level.iter().zip(operands.iter()).flat_map(|(triple, &[a, b])| triple.masked(a, b));
        let opened = opening.unchecked(&Secret::new(masked.collect::<Vec<_>>())).await?;
        for ((gate, triple), (&[_, b], opened)) in
            gates.iter().zip(level).zip(operands.iter().zip(opened.as_chunks().0))
        {
            slots[gate.output as usize] = triple.product(b, *opened);
        }
    }
    Ok(())
}

impl Prepared for TinyOt {
    fn plan(&self) -> Plan {
        let terms @ Terms { schedule, buckets, .. } = &self.0;
        let (levels, evaluation) = self.rounds().fold((0, Cost::default()), |(levels, cost), gates| {
            (levels + 1, cost + Cost::both(|party| opening::bits_cost(party, 2 * gates)))
        });
        let mut phases = vec![
            PhasePlan::new(BASE_TRANSFERS, Authenticator::opening_cost()),
            PhasePlan::new(INPUTS, Authenticator::cost(terms.adversary, schedule.input_bits())),
        ];
        if buckets.count() > 0 {
            phases.extend([PhasePlan::new(TRIPLES, terms.triples_cost()), PhasePlan::new(EVALUATION, evaluation)]);
        }
        let output = opening::final_cost(|_| 0) + opening::final_cost(|party| terms.outputs(party.peer()));
        phases.push(PhasePlan::new(OUTPUT, output));
        Plan {
            parameters: terms.parameters(),
            phases,
            exact: true,
            cut_phase: None,
            rounds: 4 + buckets.count() as u32 * triples::ROUNDS + levels,
            memory_bytes: terms.memory(size_of::<Share>() as u64, 256),
        }
    }

    fn run<'a>(&'a self, link: &'a Link, input: &'a [bool]) -> Role<'a> {
        Box::pin(self.role(link, input))
    }
}
