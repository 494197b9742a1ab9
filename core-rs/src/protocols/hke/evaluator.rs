//! The half of a party that checks and evaluates its peer's circuits. It only receives.
//!
//! Every failure here follows from the peer's messages and the coin toss alone. What an evaluation circuit or its
//! oblivious transfer decrypts to depends on this party's input, so that is never a reason to stop.

use zeroize::Zeroizing;

use super::output::Vote;
use super::{Setting, builder, input_keys};
use crate::garble::{Evaluation, Family, translation};
use crate::link::{Fate, Message};
use crate::ot::naor_pinkas::{self, Receiver};
use crate::primitives::group::Point;
use crate::primitives::{Block, Digest};
use crate::protocols::cut_and_choose::Cut;
use crate::tools::feldman::{Commitments, Shares};
use crate::{Check, PerParty, Result};

pub async fn receive_answers(Setting { link, schedule, circuits, .. }: Setting<'_>) -> Result<Vec<Message>> {
    let length = circuits * naor_pinkas::answer_bytes(schedule.input_bits()[link.me()]);
    Ok(link.receive("transfer answers", length).await?.split(circuits))
}

pub async fn receive_sharing(setting: Setting<'_>) -> Result<Commitments> {
    let message = setting.link.receive("share commitments", 32 * setting.secrets() * setting.threshold()).await?;
    Commitments::read(setting.link, &message, setting.threshold()).await
}

pub async fn receive_hashes(Setting { link, circuits, .. }: Setting<'_>) -> Result<Vec<Digest>> {
    Ok(link.receive("circuit hashes", 32 * circuits).await?.arrays().to_vec())
}

/// The builder's side of one evaluation circuit's input.
pub struct BuilderInput {
    rows: Message,
    labels: Zeroizing<Vec<Block>>,
}

/// All that the peer committed to before the coin toss, and the toss's result.
pub struct Evaluator<'a> {
    setting: Setting<'a>,
    family: Family<'a>,
    cut: &'a Cut,
    receiver: &'a Receiver,
    answers: Vec<Message>,
    sharing: Commitments,
    hashes: Vec<Digest>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        setting: Setting<'a>,
        cut: &'a Cut,
        receiver: &'a Receiver,
        answers: Vec<Message>,
        sharing: Commitments,
        hashes: Vec<Digest>,
    ) -> Self {
        let family = Family::new(setting.domain, setting.schedule, setting.link.peer());
        Self { setting, family, cut, receiver, answers, sharing, hashes }
    }

    pub fn sharing(&self) -> &Commitments {
        &self.sharing
    }

    /// Makes each check circuit again from its seed and compares. `c` is this party's own. Gives the verified shares.
    pub async fn check_openings(&self, c: &Point) -> Result<Vec<Shares>> {
        let (link, checked) = (self.setting.link, &self.cut.checked);
        let seeds = link.receive("circuit seeds", 32 * checked.len()).await?;
        let shares = link.receive("opened shares", 32 * self.setting.secrets() * checked.len()).await?;
        let shares = checked.iter().zip(shares.split(checked.len()));
        let shares = shares.map(|(&holder, values)| Ok(Shares { holder, values: values.scalars()? }));
        let shares: Vec<_> = shares.collect::<Result<_>>()?;
        self.sharing.vartime_verify(link, &shares).await?;

        let blueprints = checked.iter().zip(seeds.arrays()).map(|(&index, seed)| self.family.open(index, *seed));
        let blueprints: Vec<_> = blueprints.collect();
        let garbled = self.family.garble(link, &blueprints.iter().collect::<Vec<_>>()).await;
        for ((blueprint, garbled), shares) in blueprints.iter().zip(&garbled).zip(&shares) {
            let index = blueprint.index;
            let input_rows = input_keys::rows(link, blueprint, link.peer(), c).await;
            let output_rows = builder::output_rows(blueprint, garbled, &shares.values);
            let hash = self.family.commitment(index, &input_rows, garbled, &output_rows);
            Check::CheckCircuit.require(hash == self.hashes[index])?;

            let offer = builder::offer(blueprint, blueprint.label_pairs(link.me()));
            self.receiver.verify(link, &offer, &self.answers[index]).await?;
            link.mark(link.peer(), index, Fate::Checked);
        }
        Ok(shares)
    }

    /// The logarithm check, against the peer's `queries`. The rows are held to the circuit's hash when it is evaluated.
    pub async fn receive_keys(&self, queries: &[Point]) -> Result<Vec<BuilderInput>> {
        let (link, count) = (self.setting.link, self.cut.evaluated.len());
        let rows = link.receive("input rows", count * translation::input_rows_bytes(queries.len())).await?;
        let logarithms = link.receive("key logarithms", count * 32 * queries.len()).await?;
        let mut inputs = Vec::with_capacity(count);
        for ((&index, rows), logarithms) in
            self.cut.evaluated.iter().zip(rows.split(count)).zip(logarithms.split(count))
        {
            let keys = input_keys::vouched_keys(link, queries, &logarithms.scalars()?).await;
            let (labels, all_found) =
                translation::input_labels(&self.family.circuit_domain(index), rows.bytes(), &keys);
            Check::InputConsistency.require(all_found)?;
            inputs.push(BuilderInput { rows, labels: Zeroizing::new(labels) });
        }
        Ok(inputs)
    }

    pub async fn evaluate(&self, builder_inputs: Vec<BuilderInput>) -> Result<Vec<Vote>> {
        let Setting { link, schedule, .. } = self.setting;
        let (mut circuits, mut input_rows) = (Vec::new(), Vec::new());
        for (&index, BuilderInput { rows, labels }) in self.cut.evaluated.iter().zip(builder_inputs) {
            let mine = Zeroizing::new(self.receiver.decrypt(link, index, &self.answers[index]).await?);
            circuits.push(Evaluation { index, inputs: PerParty::seen_by(link.me(), mine, labels) });
            input_rows.push(rows);
        }
        let evaluated = self.family.evaluate(link, &circuits).await?;
        let length = circuits.len() * translation::output_rows_bytes(schedule.output_bits(), 32);
        let output_rows = link.receive("output rows", length).await?.split(circuits.len());

        let vote = |(position, &index): (usize, &usize)| {
            let (garbled, rows) = (&evaluated[position], output_rows[position].bytes());
            let hash = self.family.commitment(index, input_rows[position].bytes(), garbled, rows);
            Check::EvaluationCircuit.require(hash == self.hashes[index])?;
            let wires = translation::output_values(&self.family.circuit_domain(index), rows, &garbled.outputs);
            Ok(Vote { index, wires: Zeroizing::new(wires) })
        };
        self.cut.evaluated.iter().enumerate().map(vote).collect()
    }
}
