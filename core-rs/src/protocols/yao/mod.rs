//! Yao's protocol (1986), as Lindell and Pinkas (2009) state and prove it: Alice garbles, Bob evaluates.
//!
//! **Security:** against a semi-honest peer only. Nothing is checked, so an Alice who departs from the protocol can
//! garble any function, and a Bob can hand her any output.
//!
//! **Deviations:** garbling is by free XOR and half-gates. Outputs are decoded by colour: Bob gets the colours of the
//! 0-labels of his outputs, and returns the colours of the labels that he found on Alice's.

use zeroize::Zeroizing;

use super::{Parameters, PhasePlan, Plan, Prepared, Role, plan};
use crate::circuit::{Circuit, Schedule};
use crate::garble::translation::decode;
use crate::garble::{Family, TABLE_BYTES, single};
use crate::link::cost::Cost;
use crate::link::{Link, Stage, Step, cost};
use crate::ot::naor_pinkas::{self, Offer, Receiver, Sender};
use crate::primitives::bytes::pack_bits;
use crate::primitives::{Block, group};
use crate::{Audience, Party, PerParty, Result};

const TRANSFER: &str = "oblivious transfer";
const EVALUATION: &str = "evaluation";
const OUTPUT: &str = "output";

pub(super) fn prepare(circuit: Circuit, _statistical_security: u32) -> Result<Box<dyn Prepared>> {
    Ok(Box::new(Yao { schedule: circuit.lower(), audiences: circuit.audiences() }))
}

struct Yao {
    schedule: Schedule,
    audiences: Vec<Audience>,
}

impl Yao {
    async fn alice(&self, link: &Link, input: &[bool]) -> Result<Vec<bool>> {
        link.phase(TRANSFER).await;
        let blueprint = self.family(link).draw(link, 0);
        let c = naor_pinkas::setup(link);
        link.send("transfer setup", &group::encode(&c)).await?;
        let queries =
            link.receive("transfer queries", naor_pinkas::query_bytes(self.schedule.input_bits().bob)).await?;
        let sender = Sender::new(link, link.domain(), c, &queries).await?;
        let messages = blueprint.offered(link, blueprint.label_pairs(Party::Bob));
        let offer = Offer { index: 0, r: Zeroizing::new(link.prg().scalar()), messages };
        link.send("transfer answers", &sender.answer(link, &[offer]).await.concat()).await?;

        link.phase(EVALUATION).await;
        let labels = blueprint.inputs.alice.iter().zip(input).map(|(&zero, &bit)| blueprint.label(zero, bit));
        link.send("input labels", &labels.flat_map(Block::to_bytes).collect::<Vec<_>>()).await?;
        let zeros = single::send(link, &self.schedule, &blueprint).await?;

        link.phase(OUTPUT).await;
        self.swap_colours(link, &zeros).await
    }

    async fn bob(&self, link: &Link, input: &[bool]) -> Result<Vec<bool>> {
        link.phase(TRANSFER).await;
        let setup = link.receive("transfer setup", naor_pinkas::SETUP_BYTES).await?;
        let (receiver, queries) = Receiver::new(link, link.domain(), &setup, input).await?;
        link.send("transfer queries", &queries).await?;
        let answer = link.receive("transfer answers", naor_pinkas::answer_bytes(input.len())).await?;
        let bob = Zeroizing::new(receiver.decrypt(link, 0, &answer).await?);

        link.phase(EVALUATION).await;
        let alice = link.receive("input labels", Block::BYTES * self.schedule.input_bits().alice).await?;
        let alice: Vec<_> = alice.arrays().iter().copied().map(Block::from_bytes).collect();
        let domain = self.family(link).circuit_domain(0);
        let labels = single::evaluate(link, &self.schedule, &domain, PerParty { alice: &alice, bob: &bob }).await?;

        link.phase(OUTPUT).await;
        self.swap_colours(link, &labels).await
    }

    /// An output bit is the XOR of two colours, one known to each party. Each gives up those of the other's outputs.
    async fn swap_colours(&self, link: &Link, labels: &[Block]) -> Result<Vec<bool>> {
        let outputs_of = |party| {
            let wires = labels.iter().zip(&self.audiences).filter(|(_, audience)| audience.includes(party));
            Zeroizing::new(wires.map(|(label, _)| *label).collect::<Vec<_>>())
        };
        let (mine, theirs) = (outputs_of(link.me()), outputs_of(link.peer()));
        let told = |(wire, label): (usize, &Block)| label.lowest_bit() ^ link.deviates(Step::LieAboutOutput { wire });
        let told = pack_bits(&theirs.iter().enumerate().map(told).collect::<Vec<_>>());
        let received = link.exchange("output colours", &told, mine.len().div_ceil(8)).await?;
        Ok(decode(&mine, received.bytes()))
    }

    fn family(&self, link: &Link) -> Family<'_> {
        Family::new(link.domain(), &self.schedule, Party::Alice, Stage::Main)
    }
}

impl Prepared for Yao {
    fn plan(&self) -> Plan {
        let (PerParty { alice, bob }, ands) = (self.schedule.input_bits(), self.schedule.and_gates());
        let transfer = Cost::alice(naor_pinkas::SETUP_BYTES as u64, 0)
            + naor_pinkas::query_cost(Party::Bob, bob)
            + naor_pinkas::answer_cost(Party::Alice, bob, 1)
            + Cost::bob(0, cost::fixed_base(bob));
        let garbled_bytes = (Block::BYTES * alice) as u64 + TABLE_BYTES as u64 * ands;
        let evaluation = Cost::alice(garbled_bytes, cost::gates(ands)) + Cost::bob(0, cost::gates(ands));
        let output = Cost::both(|party| {
            let wires = self.audiences.iter().filter(|audience| audience.includes(party.peer())).count();
            Cost::of(party, wires.div_ceil(8) as u64, 0)
        });
        let per_wire = 48 * alice as u64 + 320 * bob as u64 + 64 * self.audiences.len() as u64;
        Plan {
            parameters: Parameters::default(),
            phases: vec![
                PhasePlan::new(TRANSFER, transfer),
                PhasePlan::new(EVALUATION, evaluation),
                PhasePlan::new(OUTPUT, output),
            ],
            exact: true,
            cut_phase: None,
            rounds: 3,
            memory_bytes: plan::memory(&self.schedule, Block::BYTES as u64 * self.schedule.width() as u64 + per_wire),
        }
    }

    fn run<'a>(&'a self, link: &'a Link, input: &'a [bool]) -> Role<'a> {
        match link.me() {
            Party::Alice => Box::pin(self.alice(link, input)),
            Party::Bob => Box::pin(self.bob(link, input)),
        }
    }
}
