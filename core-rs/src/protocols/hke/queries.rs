//! Each party's Naor–Pinkas queries, one for each of its input bits. They commit it to its input: the peer answers
//! them once for each of its circuits, and the logarithm check ties the party's own circuits to them.

use crate::garble::{Blueprint, LabelPairs};
use crate::link::cost::Cost;
use crate::link::{Link, Message};
use crate::ot::naor_pinkas::{self, Offer, Receiver, Sender};
use crate::primitives::Secret;
use crate::primitives::group::{self, Point};
use crate::protocols::cut_and_choose::{Built, Setting, Shape};
use crate::{Party, Result};

pub fn setup_cost() -> Cost {
    Cost::both(|party| Cost::of(party, naor_pinkas::SETUP_BYTES as u64, 0))
}

/// [`send`] by `party`, and [`receive`] by its peer.
pub fn cost(shape: Shape, party: Party) -> Cost {
    naor_pinkas::query_cost(party, shape.inputs(party))
}

/// This party's C, and the message with the peer's.
pub async fn exchange_setups(link: &Link) -> Result<(Point, Message)> {
    let c = naor_pinkas::setup(link);
    Ok((c, link.exchange("query setup", &group::encode(&c), naor_pinkas::SETUP_BYTES).await?))
}

pub async fn send(setting: Setting<'_>, their_c: &Message, input: &[bool]) -> Result<Receiver> {
    let (receiver, queries) = Receiver::new(setting.link, &setting.domain, their_c, input).await?;
    setting.link.send("input queries", &queries).await?;
    Ok(receiver)
}

pub async fn receive(Setting { link, domain, shape }: Setting<'_>, c: Point) -> Result<Sender> {
    let queries = link.receive("input queries", naor_pinkas::query_bytes(shape.inputs(link.peer()))).await?;
    Sender::new(link, &domain, c, &queries).await
}

/// A circuit's transfer. Its randomness follows from the seed, so opening the circuit shows both messages.
pub(super) fn offer(blueprint: &Blueprint, messages: LabelPairs) -> Offer {
    Offer { index: blueprint.id.index, r: Secret::new(blueprint.prg("transfer").scalar()), messages }
}

pub(super) async fn send_answers(link: &Link, sender: &Sender, circuits: &Built<'_>) -> Result<()> {
    let offer = |circuit: &Blueprint| offer(circuit, circuit.offered(link, circuit.label_pairs(link.peer())));
    let offers: Vec<_> = circuits.blueprints.iter().map(offer).collect();
    link.send("query answers", &sender.answer(link, &offers).await?).await
}

pub(super) async fn receive_answers(Setting { link, shape, .. }: Setting<'_>) -> Result<Vec<Message>> {
    let length = shape.circuits * naor_pinkas::answer_bytes(shape.inputs(link.me()));
    Ok(link.receive("query answers", length).await?.split(shape.circuits))
}
