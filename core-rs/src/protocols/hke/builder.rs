//! The half of a party that builds circuits. It only sends.

use zeroize::Zeroizing;

use super::{Setting, input_keys};
use crate::Result;
use crate::garble::{Blueprint, Family, Garbled, translation};
use crate::link::{Fate, Step, scalar_bytes};
use crate::ot::naor_pinkas::{Offer, Sender};
use crate::primitives::Block;
use crate::primitives::bytes::as_pairs;
use crate::primitives::group::{Point, Scalar};
use crate::protocols::cut_and_choose::Cut;
use crate::tools::feldman::Dealer;

pub struct Builder<'a> {
    setting: Setting<'a>,
    family: Family<'a>,
    blueprints: Vec<Blueprint>,
    dealer: Dealer,
    /// Each circuit's translation rows, kept because making them again would take group operations.
    input_rows: Vec<Vec<u8>>,
    output_rows: Vec<Vec<u8>>,
}

/// A circuit's oblivious transfer. Its randomness follows from the seed, so opening the circuit shows both messages.
pub fn offer(blueprint: &Blueprint, messages: Zeroizing<Vec<[Block; 2]>>) -> Offer {
    Offer { index: blueprint.index, r: Zeroizing::new(blueprint.prg("transfer").scalar()), messages }
}

/// The rows that turn a circuit's output labels into its shares.
pub fn output_rows(blueprint: &Blueprint, garbled: &Garbled, shares: &[Scalar]) -> Vec<u8> {
    translation::output_rows(blueprint, &garbled.outputs, as_pairs::<32>(&Zeroizing::new(scalar_bytes(shares))))
}

impl<'a> Builder<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let Setting { link, domain, schedule, circuits } = setting;
        let family = Family::new(domain, schedule, link.me());
        let blueprints = (0..circuits).map(|index| family.draw(link, index)).collect();
        let dealer = Dealer::new(link, setting.secrets(), setting.threshold());
        Self { setting, family, blueprints, dealer, input_rows: Vec::new(), output_rows: Vec::new() }
    }

    pub fn dealer(&self) -> &Dealer {
        &self.dealer
    }

    pub async fn send_answers(&self, sender: &Sender) -> Result<()> {
        let link = self.setting.link;
        let offers: Vec<_> =
            self.blueprints.iter().map(|circuit| offer(circuit, circuit.offered_pairs(link))).collect();
        link.send("transfer answers", &sender.answer(link, &offers).await.concat()).await
    }

    pub async fn send_sharing(&self) -> Result<()> {
        let link = self.setting.link;
        link.send("share commitments", &self.dealer.commit(link).await).await
    }

    /// `c` is the peer's.
    pub async fn send_hashes(&mut self, c: &Point) -> Result<()> {
        let link = self.setting.link;
        let garbled = self.family.garble(link, &self.blueprints.iter().collect::<Vec<_>>()).await;
        let mut hashes = Vec::with_capacity(garbled.len());
        for (blueprint, garbled) in self.blueprints.iter().zip(&garbled) {
            let input_rows = input_keys::rows(link, blueprint, link.me(), c).await;
            let output_rows = output_rows(blueprint, garbled, &self.shares(blueprint.index));
            hashes.push(self.family.commitment(blueprint.index, &input_rows, garbled, &output_rows));
            self.input_rows.push(input_rows);
            self.output_rows.push(output_rows);
            link.mark(link.me(), blueprint.index, Fate::Committed);
        }
        link.send("circuit hashes", hashes.as_flattened()).await
    }

    pub async fn send_openings(&self, cut: &Cut) -> Result<()> {
        let link = self.setting.link;
        let seeds: Vec<_> = cut.checked_of(&self.blueprints).iter().map(|blueprint| blueprint.seed).collect();
        link.send("circuit seeds", seeds.as_flattened()).await?;
        let shares: Vec<_> = cut.checked.iter().flat_map(|&index| scalar_bytes(self.shares(index).iter())).collect();
        link.send("opened shares", &shares).await
    }

    pub async fn send_keys(&self, cut: &Cut, input: &[bool], query_exponents: &[Scalar]) -> Result<()> {
        let link = self.setting.link;
        let (mut rows, mut logarithms) = (Vec::new(), Vec::new());
        for blueprint in cut.evaluated_of(&self.blueprints) {
            rows.extend(&self.input_rows[blueprint.index]);
            logarithms.extend(scalar_bytes(&input_keys::logarithms(link, blueprint, input, query_exponents)));
        }
        link.send("input rows", &rows).await?;
        link.send("key logarithms", &logarithms).await
    }

    pub async fn send_circuits(&self, cut: &Cut) -> Result<()> {
        let link = self.setting.link;
        self.family.send(link, &cut.evaluated_of(&self.blueprints)).await?;
        let rows: Vec<_> = cut.evaluated_of(&self.output_rows).into_iter().flatten().copied().collect();
        link.send("output rows", &rows).await
    }

    fn shares(&self, circuit: usize) -> Zeroizing<Vec<Scalar>> {
        let mut shares = self.dealer.shares(circuit);
        if self.setting.link.deviates(Step::ForgeShares { circuit }) {
            shares.iter_mut().for_each(|share| *share += Scalar::ONE);
        }
        shares
    }
}
