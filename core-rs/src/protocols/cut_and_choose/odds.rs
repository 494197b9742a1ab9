//! How many circuits a statistical security takes, by the exact probability that the best cheat succeeds.

use crate::protocols::Parameters;

/// A number of circuits, and the probability that the best cheat against so many succeeds.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    pub circuits: usize,
    pub cheating_bound: f64,
}

impl Odds {
    /// Half are checked and one good circuit among the rest is enough, so a cheater must guess the half:
    /// 1 / C(s, s/2).
    pub fn one_good_of_half(bits: u32) -> Self {
        Self::fewest(bits, 2, |s| all_escape(s, s / 2))
    }

    /// The fewest circuits, in multiples of `step`, whose `bound` is at most 2^−`bits`.
    fn fewest(bits: u32, step: usize, bound: impl Fn(usize) -> f64) -> Self {
        let mut circuits = step;
        while bound(circuits) > 0.5_f64.powi(bits as i32) {
            circuits += step;
        }
        Self { circuits, cheating_bound: bound(circuits) }
    }
}

/// The probability that none of `bad` circuits is in a random half of `s`.
fn all_escape(s: usize, bad: usize) -> f64 {
    (0..bad).map(|i| (s / 2 - i) as f64 / (s - i) as f64).product()
}

impl From<Odds> for Parameters {
    fn from(odds: Odds) -> Self {
        Self { circuits: Some(odds.circuits), cheating_bound: Some(odds.cheating_bound) }
    }
}
