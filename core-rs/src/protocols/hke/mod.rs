//! Symmetric cut-and-choose: Huang, Katz and Evans (2013), as Tutte's thesis (2015, section 4.3) describes it.
//!
//! Each party garbles s circuits, checks half of its peer's and evaluates the rest. An output bit stands only if each
//! party found it in some circuit of the other's, and an honest party's circuits give nothing but the true output. So
//! one good evaluation circuit defeats a cheater, who must guess exactly which half will be checked.
//!
//! **Security:** against a malicious peer, with abort, in the random-oracle model under the CDH assumption. A cheat
//! succeeds with probability 1 / C(s, s/2). It is not fair: a cheater can learn the output and then stop.
//!
//! **Deviations** from the paper and the thesis:
//!
//! - Garbling is by free XOR and half-gates, so input keys and output shares reach a circuit through translation rows.
//! - A circuit is committed to by a hash, opened by its seed, and sent only if it is evaluated. The commitments to a
//!   party's own input keys are the tags of their translation rows, in the order of the labels' colours, under that hash.
//! - s is the least even number with C(s, s/2) ≥ 2^ρ: 44 at ρ = 40, where the thesis has 46.
//! - One r serves all the oblivious transfers of a circuit. In a check circuit both messages of every transfer are
//!   verified; the thesis verifies only the one received, which allows a selective-failure attack.
//! - The logarithm check sends only the logarithm of query / key. The verifier computes the key from it.
//! - The equality tests take hashes of the secrets. Feldman's commitments would let a cheater recognise a raw one.
//! - The tests run in two batches, 0-secrets and then 1-secrets. In the second, a wire already settled has a random
//!   value in place of none, so that the size of the message does not tell the relay the output's weight.
//! - An output for one party is padded with random bits which that party adds to its input.

mod builder;
mod evaluator;
mod input_keys;
mod output;
mod plan;

use zeroize::Zeroizing;

use super::cut_and_choose::Cut;
use super::cut_and_choose::odds::Odds;
use super::{Plan, Prepared, Role};
use crate::circuit::{Circuit, Schedule};
use crate::link::{Fate, Link};
use crate::ot::naor_pinkas::{self, Receiver, Sender};
use crate::primitives::{Domain, group};
use crate::tools::coin_toss;
use crate::{Audience, Party, PerParty, Result};
use builder::Builder;
use evaluator::Evaluator;

const TRANSFER: &str = "oblivious transfer";
const SHARING: &str = "secret sharing";
const BUILDING: &str = "building circuits";
const COIN_TOSS: &str = "coin toss";
const CHECKING: &str = "checking circuits";
const CONSISTENCY: &str = "input consistency";
const EVALUATION: &str = "evaluation";
const OUTPUT: &str = "output";

pub(super) fn prepare(circuit: Circuit, statistical_security: u32) -> Result<Box<dyn Prepared>> {
    let audiences = circuit.audiences();
    let schedule = circuit.with_padded_outputs()?.lower();
    Ok(Box::new(Hke { schedule, audiences, odds: Odds::one_good_of_half(statistical_security) }))
}

struct Hke {
    /// With every output padded that is not for both.
    schedule: Schedule,
    audiences: Vec<Audience>,
    odds: Odds,
}

/// What both sides of one party know from the start.
#[derive(Clone, Copy)]
struct Setting<'a> {
    link: &'a Link,
    domain: &'a Domain,
    schedule: &'a Schedule,
    circuits: usize,
}

impl Setting<'_> {
    /// One more share than the check circuits give away.
    fn threshold(&self) -> usize {
        self.circuits / 2 + 1
    }

    /// Secret 2i + b stands for the value b on output wire i.
    fn secrets(&self) -> usize {
        2 * self.schedule.output_bits()
    }

    fn mark(&self, builder: Party, indices: impl IntoIterator<Item = usize>, fate: Fate) {
        indices.into_iter().for_each(|index| self.link.mark(builder, index, fate));
    }
}

/// Either party's role. Every step has a half as builder and a half as evaluator.
async fn compute(setting: Setting<'_>, input: &[bool]) -> Result<Vec<bool>> {
    let Setting { link, domain, schedule, circuits } = setting;
    let (me, peer) = (link.me(), link.peer());

    // 1. One query for each input bit, answered once for each circuit, fixes this party's input to the peer's circuits.
    link.phase(TRANSFER).await;
    Party::BOTH.into_iter().for_each(|party| setting.mark(party, 0..circuits, Fate::Pending));
    let c = naor_pinkas::setup(link);
    let their_c = link.exchange("transfer setup", &group::encode(&c), naor_pinkas::SETUP_BYTES).await?;
    let (receiver, queries) = Receiver::new(link, domain, &their_c, input).await?;
    let query_bytes = naor_pinkas::query_bytes(schedule.input_bits()[peer]);
    let sender = Sender::new(link, domain, c, &link.exchange("transfer queries", &queries, query_bytes).await?).await?;
    let mut builder = Builder::new(setting);
    let answers = link.duplex(builder.send_answers(&sender), evaluator::receive_answers(setting)).await?;

    // 2. Two secrets for each output wire, shared among the circuits.
    link.phase(SHARING).await;
    let sharing = link.duplex(builder.send_sharing(), evaluator::receive_sharing(setting)).await?;

    // 3. Garble, and commit.
    link.phase(BUILDING).await;
    let hashes = link.duplex(builder.send_hashes(receiver.c()), evaluator::receive_hashes(setting)).await?;
    setting.mark(peer, 0..circuits, Fate::Committed);

    // 4. Only now is it decided which circuits are opened.
    link.phase(COIN_TOSS).await;
    let mut coins = coin_toss::toss(link, domain).await?;
    let cuts = PerParty::from_fn(|_| Cut::new(&Cut::random_half(&mut coins, circuits)));
    let evaluator = Evaluator::new(setting, &cuts[peer], &receiver, answers, sharing, hashes);

    // 5. Open half. Their shares leave every secret one share short.
    link.phase(CHECKING).await;
    let opened = link.duplex(builder.send_openings(&cuts[me]), evaluator.check_openings(&c)).await?;
    setting.mark(me, cuts[me].checked.iter().copied(), Fate::Checked);

    // 6. Give the keys for this party's input to its own circuits, and show that they match its queries.
    link.phase(CONSISTENCY).await;
    let sending = builder.send_keys(&cuts[me], input, receiver.exponents());
    let keys = link.duplex(sending, evaluator.receive_keys(sender.queries())).await?;

    // 7. Evaluate the other half. Each circuit yields a bit and a share on every output wire.
    link.phase(EVALUATION).await;
    let votes = link.duplex(builder.send_circuits(&cuts[me]), evaluator.evaluate(keys)).await?;
    Party::BOTH
        .into_iter()
        .for_each(|party| setting.mark(party, cuts[party].evaluated.iter().copied(), Fate::Evaluated));

    // 8. A bit stands if each party has recovered the other's secret for it.
    link.phase(OUTPUT).await;
    let recovered = output::recover(setting, evaluator.sharing(), &opened, &votes).await;
    let bits = output::determine(setting, builder.dealer(), &recovered.secrets).await?;
    for (vote, agrees) in votes.iter().zip(recovered.agreement(&votes, &bits)) {
        link.mark(peer, vote.index, Fate::of_vote(agrees));
    }
    Ok(bits)
}

impl Prepared for Hke {
    fn plan(&self) -> Plan {
        plan::plan(&self.schedule, self.odds)
    }

    fn run<'a>(&'a self, link: &'a Link, input: &'a [bool]) -> Role<'a> {
        Box::pin(async move {
            let me = link.me();
            let mut prg = link.prg();
            let pad_bits = self.schedule.input_bits()[me] - input.len();
            let padded_input = input.iter().copied().chain((0..pad_bits).map(|_| prg.bit()));
            let padded_input = Zeroizing::new(padded_input.collect::<Vec<_>>());

            let setting =
                Setting { link, domain: link.domain(), schedule: &self.schedule, circuits: self.odds.circuits };
            let padded_output = compute(setting, &padded_input).await?;

            let mut pad = padded_input[input.len()..].iter();
            let unpad = |(bit, audience): (bool, &Audience)| match audience.sole_party() {
                None => Some(bit),
                Some(owner) if owner == me => pad.next().map(|pad| bit ^ pad),
                Some(_) => None,
            };
            Ok(padded_output.into_iter().zip(&self.audiences).filter_map(unpad).collect())
        })
    }
}
