//! AND triples that leak nothing: leaky ones are thrown into random buckets, and each bucket is combined into one
//! whose x is the XOR of all its x. That is secret unless every triple in the bucket was attacked.

use super::authenticator::Shares;
use super::opening::{self, Opening};
use super::{Authenticator, Share, leaky_and};
use crate::link::cost::Cost;
use crate::ot::Malicious;
use crate::primitives::{Block, Secret};
use crate::{PerParty, Result};

pub const ROUNDS: u32 = 2 + leaky_and::ROUNDS;

/// Shares of random x and y, and of z = x·y. It may be used once.
#[derive(Clone, Copy, Default)]
pub struct Triple {
    x: Share,
    y: Share,
    z: Share,
}

/// Multiplication by Beaver's method (1991): open the two [`Self::masked`] factors, and take the [`Self::product`].
impl Triple {
    pub fn masked(&self, a: Share, b: Share) -> [Share; 2] {
        [a ^ self.x, b ^ self.y]
    }

    /// With e = a ⊕ x and f = b ⊕ y, a·b = z ⊕ e·b ⊕ f·x.
    pub fn product(&self, b: Share, [e, f]: [Block; 2]) -> Share {
        self.z ^ b.times(e) ^ self.x.times(f)
    }
}

/// One batch of preprocessing.
#[derive(Clone, Copy)]
pub struct Order {
    pub triples: usize,
    pub bucket_size: usize,
    /// Random bits besides, which cost no further flight here.
    pub bits: usize,
}

impl Order {
    fn leaky(&self) -> usize {
        self.triples * self.bucket_size
    }

    pub fn cost(&self, adversary: Malicious) -> Cost {
        Authenticator::cost(adversary, PerParty::from_fn(|_| 3 * self.leaky() + self.bits))
            + leaky_and::cost(self.leaky())
            + opening::final_cost(|_| self.leaky() - self.triples)
    }

    /// The shares, and as much again at most for messages and for what is computed from them.
    pub fn memory(&self) -> u64 {
        2 * (size_of::<Share>() * (3 * self.leaky() + self.bits + 3 * self.triples)) as u64
    }

    pub async fn make(&self, authenticator: &mut Authenticator<'_>) -> Result<(Secret<Vec<Triple>>, Shares)> {
        let mut shares = authenticator.random(3 * self.leaky() + self.bits).await?;
        let bits = Secret::new(shares.split_off(3 * self.leaky()));
        let leaky = shares.as_chunks_mut().0;
        let mut coins = leaky_and::multiply(authenticator, leaky).await?;
        coins.vartime_shuffle(leaky);

        // With d = y ⊕ y′ open, (x ⊕ x′)·y = z ⊕ z′ ⊕ d·x′.
        let buckets = || leaky.chunks(self.bucket_size).map(|bucket| (bucket[0], &bucket[1..]));
        let differences = buckets().flat_map(|([_, y, _], rest)| rest.iter().map(move |[_, other, _]| y ^ *other));
        let mut opened =
            Opening::new(authenticator).finish(&Secret::new(differences.collect::<Vec<_>>())).await?.into_iter();
        let combine = |([x, y, z], rest): ([Share; 3], &[[Share; 3]])| {
            rest.iter().zip(opened.by_ref()).fold(Triple { x, y, z }, |sum, (&[x, _, z], d)| Triple {
                x: sum.x ^ x,
                y,
                z: sum.z ^ z ^ x.times(d),
            })
        };
        Ok((Secret::new(buckets().map(combine).collect()), bits))
    }
}
