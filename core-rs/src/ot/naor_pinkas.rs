//! The oblivious transfer of Naor and Pinkas (2001), in the random-oracle model under the CDH assumption.
//!
//! 1. The sender publishes a random C.
//! 2. For each bit the receiver sends the query h = g^k for 0, or h = C/g^k for 1.
//! 3. The sender sends g^r, and its two messages padded by hashes of h^r and of (C/h)^r. The receiver knows the
//!    logarithm of only one of h and C/h.
//!
//! One set of queries can be answered many times, once for each garbled circuit, which binds the receiver to one input
//! in all of them. An answer has one r for all its bits, as in the paper's amortised form; every pad hashes the index of
//! its answer, its bit and its side, so equal queries give unrelated pads.
//!
//! On its own it is simulatable only against a semi-honest peer. Against a malicious one it is private, which is
//! what Huang, Katz and Evans (2013) build on.

use subtle::ConditionallySelectable;

use crate::link::cost::Cost;
use crate::link::{Link, Message, cost};
use crate::primitives::bytes::{as_pairs, choice, select};
use crate::primitives::group::{self, Encoded, Multiplier, Point, Scalar};
use crate::primitives::{Block, Domain, Secret};
use crate::{Check, Party, Result};

/// About how many multiplications go between two reports of progress.
const BATCH: usize = 128;

pub const SETUP_BYTES: usize = 32;

pub const fn query_bytes(bits: usize) -> usize {
    32 * bits
}

pub const fn answer_bytes(bits: usize) -> usize {
    32 + 2 * Block::BYTES * bits
}

/// Making queries for `bits` bits, and reading them.
pub fn query_cost(receiver: Party, bits: usize) -> Cost {
    Cost::of(receiver, query_bytes(bits) as u64, cost::fixed_base(bits))
        + Cost::of(receiver.peer(), 0, cost::coding(bits))
}

/// Answering them `answers` times.
pub fn answer_cost(sender: Party, bits: usize, answers: usize) -> Cost {
    Cost::of(sender, answers as u64 * answer_bytes(bits) as u64, bits as u64 * cost::multiples(answers))
}

/// Everything that one answer depends on, apart from the queries.
pub struct Offer {
    /// Which answer this is, of those to the same queries.
    pub index: usize,
    pub r: Secret<Scalar>,
    pub messages: Secret<Vec<[Block; 2]>>,
}

/// The sender's C.
pub fn setup(link: &Link) -> Point {
    Point::mul_base(&link.prg().scalar())
}

pub struct Sender {
    domain: Domain,
    c: Point,
    queries: Vec<Point>,
}

impl Sender {
    pub async fn new(link: &Link, domain: &Domain, c: Point, queries: &Message) -> Result<Self> {
        Ok(Self { domain: pad_domain(domain, link.me()), c, queries: queries.points(link).await? })
    }

    /// Whether the k of query number `wire` shows that it asks for `bit`. Nobody can show both.
    pub fn vartime_opens_to(&self, wire: usize, k: &Scalar, bit: bool) -> bool {
        self.queries[wire] == chosen_side(group::vartime_mul_base(k), &self.c, bit)
    }

    /// This party's C.
    pub fn c(&self) -> &Point {
        &self.c
    }

    pub fn queries(&self) -> &[Point] {
        &self.queries
    }

    /// One answer for each offer. They are made together, so that one table for a query serves them all.
    pub async fn answer(&self, link: &Link, offers: &[Offer]) -> Vec<Vec<u8>> {
        let mut answers: Vec<_> = offers.iter().map(|offer| Answer::new(&self.domain, &self.c, offer)).collect();
        for queries in self.queries.chunks(BATCH.div_ceil(offers.len())) {
            let mut keys = Secret::new(Vec::with_capacity(2 * queries.len() * offers.len()));
            for query in queries {
                let query = Multiplier::new(query, offers.len());
                for answer in &answers {
                    let h_r = query.mul(&answer.offer.r);
                    keys.extend([h_r, answer.c_r - h_r]);
                }
            }
            let keys = Secret::new(group::encode_doubled(&keys));
            for (position, keys) in keys.as_chunks().0.iter().enumerate() {
                answers[position % offers.len()].push(keys);
            }
            link.worked(queries.len() as u64 * cost::multiples(offers.len())).await;
        }
        answers.into_iter().map(|answer| answer.bytes).collect()
    }
}

pub struct Receiver {
    domain: Domain,
    c: Point,
    choices: Secret<Vec<bool>>,
    exponents: Secret<Vec<Scalar>>,
}

impl Receiver {
    /// Reads the sender's `setup` message, and gives the queries to send.
    pub async fn new(link: &Link, domain: &Domain, setup: &Message, choices: &[bool]) -> Result<(Self, Vec<u8>)> {
        let c = setup.point(0)?;
        Check::OtSetup.require(!c.is_identity())?;
        let mut prg = link.prg();
        let receiver = Self {
            domain: pad_domain(domain, link.peer()),
            c,
            choices: Secret::new(choices.to_vec()),
            exponents: Secret::new(choices.iter().map(|_| prg.scalar()).collect()),
        };
        let mut queries = Vec::with_capacity(query_bytes(choices.len()));
        for (choices, exponents) in receiver.batches() {
            for (&bit, k) in choices.iter().zip(exponents) {
                queries.extend(group::encode(&chosen_side(Point::mul_base(k), &c, bit)));
            }
            link.worked(cost::fixed_base(choices.len())).await;
        }
        Ok((receiver, queries))
    }

    /// The sender's C.
    pub fn c(&self) -> &Point {
        &self.c
    }

    /// The k of each query.
    pub fn exponents(&self) -> &[Scalar] {
        &self.exponents
    }

    /// The chosen messages of answer number `index`. Only an invalid g^r fails, and that for every choice alike.
    pub async fn decrypt(&self, link: &Link, index: usize, answer: &Message) -> Result<Vec<Block>> {
        let domain = self.domain.index(index);
        let g_r = Multiplier::new(&answer.point(0)?, self.choices.len());
        let ciphertexts = as_pairs::<16>(&answer.bytes()[32..]);
        let mut messages = Vec::with_capacity(self.choices.len());
        for (choices, exponents) in self.batches() {
            let keys = Secret::new(exponents.iter().map(|k| g_r.mul(k)).collect::<Vec<_>>());
            for (&bit, key) in choices.iter().zip(Secret::new(group::encode_doubled(&keys)).iter()) {
                let wire = messages.len();
                messages
                    .push(Block::from_bytes(select(&ciphertexts[wire], choice(bit))) ^ pad(&domain, wire, bit, key));
            }
            link.worked(cost::fixed_base(choices.len())).await;
        }
        Ok(messages)
    }

    /// Whether `answer` is exactly what `offer` gives, on both sides of every bit. Checking only the chosen side
    /// would let the sender spoil the other and read the choice from whether this fails.
    pub async fn matches(&self, link: &Link, offer: &Offer, answer: &Message) -> bool {
        let mut expected = Answer::new(&self.domain, &self.c, offer);
        for (choices, exponents) in self.batches() {
            let mut keys = Vec::with_capacity(2 * choices.len());
            for (&bit, k) in choices.iter().zip(exponents) {
                let h_r = chosen_side(Point::mul_base(&(k * *offer.r)), &expected.c_r, bit);
                keys.extend([h_r, expected.c_r - h_r]);
            }
            group::encode_doubled(&keys).as_chunks().0.iter().for_each(|keys| expected.push(keys));
            link.worked(cost::fixed_base(choices.len())).await;
        }
        expected.bytes == answer.bytes()
    }

    fn batches(&self) -> impl Iterator<Item = (&[bool], &[Scalar])> {
        self.choices.chunks(BATCH).zip(self.exponents.chunks(BATCH))
    }
}

/// `known` for a 0, and `whole`/`known` for a 1.
fn chosen_side(known: Point, whole: &Point, bit: bool) -> Point {
    Point::conditional_select(&known, &(whole - known), choice(bit))
}

fn pad_domain(domain: &Domain, sender: Party) -> Domain {
    domain.purpose("naor-pinkas pad").party(sender)
}

fn pad(domain: &Domain, wire: usize, side: bool, key: &Encoded) -> Block {
    domain.block(2 * wire + usize::from(side), key)
}

/// An answer being written.
struct Answer<'a> {
    offer: &'a Offer,
    domain: Domain,
    c_r: Point,
    wires: usize,
    bytes: Vec<u8>,
}

impl<'a> Answer<'a> {
    fn new(domain: &Domain, c: &Point, offer: &'a Offer) -> Self {
        let mut bytes = Vec::with_capacity(answer_bytes(offer.messages.len()));
        bytes.extend(group::encode(&Point::mul_base(&offer.r)));
        Self { offer, domain: domain.index(offer.index), c_r: c * *offer.r, wires: 0, bytes }
    }

    /// Appends the next bit's two ciphertexts, given h^r and (C/h)^r.
    fn push(&mut self, keys: &[Encoded; 2]) {
        for (side, (message, key)) in [false, true].into_iter().zip(self.offer.messages[self.wires].iter().zip(keys)) {
            self.bytes.extend((*message ^ pad(&self.domain, self.wires, side, key)).to_bytes());
        }
        self.wires += 1;
    }
}
