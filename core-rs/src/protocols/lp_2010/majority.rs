//! The vote among the evaluation circuits. It takes the same steps however they voted, since Alice must not learn
//! what her bad circuits did.

use subtle::{ConditionallySelectable, ConstantTimeEq, ConstantTimeGreater};

use crate::primitives::Secret;
use crate::primitives::bytes::{assign_bits, pack_bits};
use crate::protocols::cut_and_choose::committed::Evaluated;
use crate::protocols::cut_and_choose::one_sided::Verdict;

/// The most frequent output, and of equally frequent ones the first. There is at least one circuit.
pub fn elect(circuits: &[Evaluated]) -> Verdict {
    let ballots = circuits.iter().map(|circuit| Secret::new(pack_bits(&circuit.bits()))).collect::<Vec<_>>();
    let (mut output, mut most) = (circuits[0].bits(), 0_u32);
    for (circuit, ballot) in circuits.iter().zip(ballots.iter()) {
        let count: u32 = ballots.iter().map(|other| u32::from(ballot.ct_eq(other).unwrap_u8())).sum();
        let leads = count.ct_gt(&most);
        assign_bits(&mut output, &circuit.bits(), leads);
        most.conditional_assign(&count, leads);
    }
    let winner = Secret::new(pack_bits(&output));
    let votes = circuits.iter().zip(ballots.iter()).map(|(circuit, ballot)| (circuit.index, ballot.ct_eq(&winner)));
    Verdict { output, votes: votes.collect(), recovery: None }
}
