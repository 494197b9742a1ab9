//! Feldman's verifiable secret sharing (1987), for many secrets at once.
//!
//! The dealer publishes g^c for every coefficient c, so anyone can test a share, and also a guess at a secret.

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use super::polynomial;
use crate::link::{Link, Message, cost};
use crate::primitives::Secret;
use crate::primitives::group::{self, Point, Scalar};
use crate::{Check, Result};

/// About how many group operations go between two reports of progress.
const BATCH: usize = 1024;

pub struct Dealer {
    threshold: usize,
    /// The coefficients of each secret's polynomial in turn, lowest first.
    coefficients: Secret<Vec<Scalar>>,
}

impl Dealer {
    /// Draws `secrets` random secrets, each of which takes `threshold` shares to recover.
    pub fn new(link: &Link, secrets: usize, threshold: usize) -> Self {
        let mut prg = link.prg();
        Self { threshold, coefficients: Secret::new((0..secrets * threshold).map(|_| prg.scalar()).collect()) }
    }

    pub fn secret(&self, secret: usize) -> &Scalar {
        &self.coefficients[secret * self.threshold]
    }

    /// One holder's share of every secret.
    pub fn shares(&self, holder: usize) -> Secret<Vec<Scalar>> {
        let polynomials = self.coefficients.chunks(self.threshold);
        Secret::new(polynomials.map(|coefficients| polynomial::share(coefficients, holder)).collect())
    }

    /// The message from which [`Commitments::read`] reads.
    pub async fn commit(&self, link: &Link) -> Vec<u8> {
        let mut message = Vec::with_capacity(32 * self.coefficients.len());
        for batch in self.coefficients.chunks(BATCH / 4) {
            message.extend(group::encode_powers(batch).as_flattened());
            link.worked(cost::fixed_base(batch.len())).await;
        }
        message
    }
}

/// One holder's share of every secret.
pub struct Shares {
    pub holder: usize,
    pub values: Vec<Scalar>,
}

pub struct Commitments {
    threshold: usize,
    points: Vec<Point>,
}

impl Commitments {
    pub async fn read(link: &Link, message: &Message, threshold: usize) -> Result<Self> {
        Ok(Self { threshold, points: message.points(link).await? })
    }

    /// Verifies public shares, all in one equation.
    ///
    /// Each secret and each holder gets a random 128-bit weight, drawn here and now, so a false share survives with
    /// probability 2^−127.
    pub async fn vartime_verify(&self, link: &Link, opened: &[Shares]) -> Result<()> {
        let mut prg = link.prg();
        let holder_weights: Vec<_> = opened.iter().map(|_| prg.short_scalar()).collect();
        // The weighted sum over the holders of x^k, which multiplies coefficient k of every polynomial.
        let mut power_sums = vec![Scalar::ZERO; self.threshold];
        for (shares, weight) in opened.iter().zip(&holder_weights) {
            let powers =
                std::iter::successors(Some(*weight), |power| Some(power * polynomial::abscissa(shares.holder)));
            power_sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
        }

        let (mut committed, mut claimed) = (Point::default(), Scalar::ZERO);
        let mut secrets = 0..;
        for points in self.points.chunks(BATCH.div_ceil(self.threshold) * self.threshold) {
            let mut exponents = Vec::with_capacity(points.len());
            for secret in secrets.by_ref().take(points.len() / self.threshold) {
                let weight = prg.short_scalar();
                exponents.extend(power_sums.iter().map(|sum| weight * sum));
                let terms = opened.iter().zip(&holder_weights).map(|(shares, weight)| weight * shares.values[secret]);
                claimed += weight * terms.sum::<Scalar>();
            }
            committed += Point::vartime_multiscalar_mul(exponents, points);
            link.worked(cost::public_base(points.len())).await;
        }
        Check::OutputShares.require((committed - group::vartime_mul_base(&claimed)).is_identity())
    }

    /// Whether `guess` is secret number `pair[1]` if `second` is set, or else `pair[0]`. It runs in constant time.
    pub fn is_secret(&self, pair: [usize; 2], second: Choice, guess: &Scalar) -> Choice {
        let [zero, one] = pair.map(|secret| &self.points[secret * self.threshold]);
        Point::mul_base(guess).ct_eq(&Point::conditional_select(zero, one, second))
    }
}
