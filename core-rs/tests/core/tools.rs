use std::collections::BTreeMap;

use cutchoose_core::primitives::group::Scalar;
use cutchoose_core::protocols::cut_and_choose::Cut;
use cutchoose_core::tools::polynomial::{lagrange_weights, share};
use proptest::prelude::*;

use crate::harness::{prg, seeded};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_share_is_the_polynomial_at_its_holder_plus_one(seed: u64, length in 1..300_usize, holder in 0..600_usize, extreme: bool) {
        let mut prg = prg(seed);
        let coefficients: Vec<_> = (0..length).map(|_| if extreme { -Scalar::ONE } else { prg.scalar() }).collect();
        let x = Scalar::from(holder as u64 + 1);
        prop_assert_eq!(share(&coefficients, holder), coefficients.iter().rev().fold(Scalar::ZERO, |sum, c| sum * x + c));
    }

    #[test]
    fn enough_shares_give_the_secret_and_one_fewer_does_not(seed: u64, holders in prop::collection::btree_set(0..44_usize, 2..23)) {
        let (mut prg, holders) = (prg(seed), Vec::from_iter(holders));
        let coefficients: Vec<_> = holders.iter().map(|_| prg.scalar()).collect();
        let combine = |holders: &[usize]| -> Scalar {
            holders.iter().zip(lagrange_weights(holders)).map(|(&holder, weight)| weight * share(&coefficients, holder)).sum()
        };
        prop_assert_eq!(combine(&holders), coefficients[0]);
        prop_assert_ne!(combine(&holders[1..]), coefficients[0]);
    }
}

#[test]
fn every_half_is_equally_likely() {
    let mut prg = prg(3);
    let mut counts = BTreeMap::new();
    for _ in 0..20_000 {
        *counts.entry(Cut::new(&Cut::random_half(&mut prg, 6)).checked).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 20);
    // 1,000 each, give or take four standard deviations of 31.
    assert!(counts.iter().all(|(half, count)| half.len() == 3 && (876..=1124).contains(count)), "{counts:?}");
}
