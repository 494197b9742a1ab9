//! Authenticated garbling: Wang, Ranellucci and Katz (2017).
//!
//! There is one garbled circuit. Each wire has a random mask that is shared between the parties under MACs, so Alice
//! garbles without knowing which row means what, and each row carries her share of its masked output with a MAC that
//! Bob can check. She cannot change the function, and a row that she spoils stops Bob with a probability that does not
//! depend on his input, since which row he opens is masked.
//!
//! **Security:** against a malicious peer, with abort, in the random-oracle model. It is not fair: Bob learns the
//! output first, and can stop.
//!
//! **Deviations** from the paper:
//!
//! - The triples are those of [`crate::sharing::triples`], with the cheaper leaky AND of Katz, Ranellucci, Rosulek and
//!   Wang (2018), over [`crate::ot::extension`]. Each Δ has 126 secret bits, and serves a whole connection.
//! - The circuit goes in batches, each of a constant number of rounds, so memory does not grow with its length. The
//!   buckets are sized so that the bounds of all batches sum to at most 2^−max(ρ, 40).
//! - So the inputs come first. An input wire's mask is its owner's alone, which spares opening the other share to it.
//! - A row's MAC is cut to max(ρ, 40) secret bits or more, as the paper suggests, and has at most 126. The reported bound
//!   is that of the buckets, and leaves out the guessing of those bits. No row is reduced away.
//! - The paper gives output to Bob only. For Alice's he shows the masked bits and a hash of their labels, and opens his
//!   shares of their masks.

mod masks;
mod rows;

use subtle::ConstantTimeEq;

use super::authenticated::{BASE_TRANSFERS, EVALUATION, INPUTS, OUTPUT, TRIPLES, Terms};
use super::{PhasePlan, Plan, Prepared, Role};
use crate::circuit::{Circuit, Walk};
use crate::link::cost::Cost;
use crate::link::{Link, Step};
use crate::primitives::bytes::{pack_bits, unpack_bits};
use crate::primitives::{Block, Digest, Secret};
use crate::sharing::opening::{self, Opening};
use crate::sharing::{Authenticator, Share, triples};
use crate::{Check, Party, PerParty, Result};
use rows::Rows;

/// For Alice each wire's label for a masked 0, and for Bob the label that he holds. Its lowest bit is the masked value.
type Labels = Secret<Vec<Block>>;

pub(super) fn prepare(circuit: Circuit, statistical_security: u32) -> Result<Box<dyn Prepared>> {
    Ok(Box::new(Wrk(Terms::new(&circuit, circuit.lower()?, statistical_security, 1))))
}

struct Wrk(Terms);

impl Wrk {
    /// Either party's role. They differ only where labels are concerned.
    async fn role(&self, link: &Link, input: &[bool]) -> Result<Vec<bool>> {
        let terms @ Terms { schedule, buckets, .. } = &self.0;

        link.phase(BASE_TRANSFERS).await;
        let mut authenticator = Authenticator::open(link, terms.adversary).await?;
        let delta = Secret::new(authenticator.delta());

        // 1. Each party masks its input with bits that it has authenticated, and Bob gets the masked inputs' labels.
        link.phase(INPUTS).await;
        let mut prg = link.prg();
        let own_masks = Secret::new(input.iter().map(|_| prg.bit()).collect::<Vec<_>>());
        let masked: Vec<_> = input.iter().zip(own_masks.iter()).map(|(bit, mask)| bit ^ mask).collect();
        let masks = authenticator.inputs(&own_masks, schedule.input_bits()[link.peer()]).await?;
        let labels = self.input_labels(link, *delta, &masked).await?;
        let (alice, bob) = labels.split_at(schedule.input_bits().alice);

        // The constant 1 is a masked 0 whose mask is 1.
        let mut masks = Secret::new(Walk::new(schedule, [Share::default(), authenticator.one()], masks.as_slices()));
        let mut labels = Secret::new(Walk::new(schedule, [Block::ZERO; 2], PerParty { alice, bob }));
        let mut rows = Rows::new(&authenticator, terms.adversary);
        for gates in buckets.batches() {
            // 2. A triple and a new mask for each AND gate.
            link.phase(TRIPLES).await;
            let (triples, new_masks) = terms.order(gates).make(&mut authenticator).await?;

            // 3. Multiply each gate's input masks, and then garble or evaluate it.
            link.phase(EVALUATION).await;
            let gates = masks::multiply(&mut authenticator, &mut masks, &triples, &new_masks).await?;
            match link.me() {
                Party::Alice => rows.garble(&mut labels, &gates).await?,
                Party::Bob => rows.evaluate(&mut labels, &gates).await?,
            }
        }

        // 4. Each party gets its outputs' masked values, and the peer's shares of their masks.
        link.phase(OUTPUT).await;
        let (masks, labels) = (Secret::new(masks.finish()), Secret::new(labels.finish()));
        let [theirs, mine] = [link.peer(), link.me()].map(|party| terms.outputs_for(party, &masks));
        self.outputs(&mut authenticator, &labels, &theirs, &mine).await
    }

    /// Those of Alice's wires, and then of Bob's.
    async fn input_labels(&self, link: &Link, delta: Block, masked: &[bool]) -> Result<Labels> {
        let bits = self.0.schedule.input_bits();
        if link.me() == Party::Bob {
            link.send("masked input", &pack_bits(masked)).await?;
            let message = link.receive("input labels", Block::BYTES * bits.total()).await?;
            let mut labels = Secret::new(message.arrays().iter().copied().map(Block::from_bytes).collect::<Vec<_>>());
            // Her labels tell him her masked input. His own he knows, whatever she sent.
            labels[bits.alice..].iter_mut().zip(masked).for_each(|(label, &bit)| *label = label.with_lowest_bit(bit));
            return Ok(labels);
        }
        let his = link.receive("masked input", bits.bob.div_ceil(8)).await?;
        let mut prg = link.prg();
        let zeros = Secret::new((0..bits.total()).map(|_| prg.block().with_lowest_bit(false)).collect::<Vec<_>>());
        let masked = masked.iter().copied().chain(unpack_bits(his.bytes()));
        let labels = zeros.iter().zip(masked).flat_map(|(&zero, bit)| (zero ^ delta.times(bit)).to_bytes());
        link.send("input labels", &labels.collect::<Vec<_>>()).await?;
        Ok(zeros)
    }

    async fn outputs(
        &self,
        authenticator: &mut Authenticator<'_>,
        labels: &[Block],
        theirs: &[Share],
        mine: &[Share],
    ) -> Result<Vec<bool>> {
        let (link, delta) = (authenticator.link(), authenticator.delta());
        let hers = self.0.outputs_for(Party::Alice, labels);
        let digest = |labels: &[Block]| -> Digest {
            link.domain().purpose("output labels").party(Party::Bob).hasher().update_blocks(labels).finish()
        };
        let masks = Opening::new(authenticator).finish_with_outputs(theirs, mine).await?;

        let masked: Vec<_> = if link.me() == Party::Bob {
            let shown = hers
                .iter()
                .enumerate()
                .map(|(wire, label)| label.lowest_bit() ^ link.deviates(Step::LieAboutLabel { wire }));
            link.send("masked outputs", &[pack_bits(&shown.collect::<Vec<_>>()), digest(&hers).to_vec()].concat())
                .await?;
            self.0.outputs_for(Party::Bob, labels).iter().map(|label| label.lowest_bit()).collect()
        } else {
            let mut message = link.receive("masked outputs", masked_outputs_bytes(hers.len())).await?;
            let masked: Vec<_> = unpack_bits(message.take(hers.len().div_ceil(8)).bytes()).take(hers.len()).collect();
            let expected =
                Secret::new(hers.iter().zip(&masked).map(|(&zero, &bit)| zero ^ delta.times(bit)).collect::<Vec<_>>());
            Check::OutputMac.require(digest(&expected).ct_eq(message.bytes()))?;
            masked
        };
        Ok(masked.iter().zip(masks).map(|(masked, mask)| masked ^ mask).collect())
    }
}

fn masked_outputs_bytes(wires: usize) -> usize {
    wires.div_ceil(8) + size_of::<Digest>()
}

impl Prepared for Wrk {
    fn plan(&self) -> Plan {
        let terms @ Terms { schedule, buckets, adversary, .. } = &self.0;
        let bits = schedule.input_bits();
        let labels = Cost::bob(bits.bob.div_ceil(8) as u64, 0) + Cost::alice(Block::BYTES as u64, 0) * bits.total();
        let mut phases = vec![
            PhasePlan::new(BASE_TRANSFERS, Authenticator::opening_cost()),
            PhasePlan::new(INPUTS, Authenticator::cost(*adversary, bits) + labels),
        ];
        if buckets.count() > 0 {
            let evaluation = buckets.cost(|gates| opening::final_cost(|_| 2 * gates) + Rows::cost(*adversary, gates));
            phases.extend([PhasePlan::new(TRIPLES, terms.triples_cost()), PhasePlan::new(EVALUATION, evaluation)]);
        }
        let masked = Cost::bob(masked_outputs_bytes(terms.outputs(Party::Alice)) as u64, 0);
        phases.push(PhasePlan::new(OUTPUT, opening::final_cost(|party| terms.outputs(party.peer())) + masked));
        // Bob waits for each batch's rows, and Alice for the masked outputs.
        let batches = buckets.count() as u32;
        Plan {
            parameters: terms.parameters(),
            phases,
            exact: true,
            cut_phase: None,
            rounds: 4 + batches * (triples::ROUNDS + 1) + batches.max(1),
            memory_bytes: terms.memory((size_of::<Share>() + Block::BYTES) as u64, 384),
        }
    }

    fn run<'a>(&'a self, link: &'a Link, input: &'a [bool]) -> Role<'a> {
        Box::pin(self.role(link, input))
    }
}
