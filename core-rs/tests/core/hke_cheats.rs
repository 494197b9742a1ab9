//! A cheating peer for every check of `hke`, in either role.

use cutchoose_core::circuit::builtins;
use cutchoose_core::link::{Fate, Hook, Step};
use cutchoose_core::{Audience, Check, Error, Party, PerParty};

use crate::harness::{Match, Outcome, bits, deviating, editing, recording};

fn game(security: u32) -> Match {
    Match::new("hke", builtins::add(4).unwrap(), security, Audience::Both)
}

/// The honest party's outcome, when its input is `honest_input` and the cheater's is 5.
fn against(game: &Match, cheater: Party, honest_input: u128, hook: Hook) -> Outcome {
    let inputs = PerParty::seen_by(cheater, bits(5, 4), bits(honest_input, 4));
    let PerParty { alice, bob } = game.with_cheater(inputs, cheater, hook);
    if cheater == Party::Alice { bob } else { alice }
}

/// The cheater's circuits that this game's seed will check and evaluate. A real cheater cannot know them.
fn cut(game: &Match, cheater: Party) -> [Vec<usize>; 2] {
    let outcome = against(game, cheater, 0, deviating(|_| false));
    [Fate::Checked, Fate::Evaluated].map(|fate| outcome.indices(cheater, fate))
}

fn assert_always(expected: Error, cheat: impl Fn(&[usize], &[usize]) -> Hook) {
    let game = game(6);
    for cheater in Party::BOTH {
        let [checked, evaluated] = cut(&game, cheater);
        let [zeros, ones] = [0, 15].map(|input| against(&game, cheater, input, cheat(&checked, &evaluated)));
        assert_eq!(zeros.error(), Some(expected.clone()));
        assert_eq!(zeros.visible(), ones.visible());
    }
}

fn assert_caught(check: Check, cheat: impl Fn(&[usize], &[usize]) -> Hook) {
    assert_always(Error::Cheating(check), cheat);
}

fn only(wanted: Step) -> Hook {
    deviating(move |step| step == wanted)
}

fn flipping(name: &'static str, byte: usize) -> Hook {
    editing(name, move |bytes| bytes[byte] ^= 1)
}

#[test]
fn an_identity_as_transfer_setup() {
    assert_caught(Check::OtSetup, |_, _| editing("transfer setup", |bytes| bytes.fill(0)));
}

#[test]
fn a_spoiled_label_in_a_check_circuit_whichever_label_was_chosen() {
    assert_caught(Check::OtMessages, |checked, _| only(Step::SpoilLabel { circuit: checked[1], wire: 2 }));
}

#[test]
fn a_coin_changed_after_its_commitment() {
    assert_caught(Check::CoinToss, |_, _| flipping("coin", 40));
}

#[test]
fn another_function_in_a_check_circuit() {
    assert_caught(Check::CheckCircuit, |checked, _| only(Step::InvertOutputs { circuit: checked[3] }));
}

#[test]
fn a_false_seed() {
    assert_caught(Check::CheckCircuit, |_, _| flipping("circuit seeds", 33));
}

#[test]
fn forged_shares_in_a_check_circuit() {
    assert_caught(Check::OutputShares, |checked, _| only(Step::ForgeShares { circuit: checked[2] }));
}

#[test]
fn share_errors_that_would_cancel_in_an_unweighted_sum() {
    assert_caught(Check::OutputShares, |_, _| editing("opened shares", |bytes| bytes[..64].rotate_left(32)));
}

#[test]
fn another_input_in_one_circuit() {
    assert_caught(Check::InputConsistency, |_, evaluated| only(Step::FlipInput { circuit: evaluated[3], wire: 1 }));
}

#[test]
fn another_input_in_all_its_own_circuits_than_in_the_peers() {
    assert_caught(Check::InputConsistency, |_, _| deviating(|step| matches!(step, Step::FlipInput { wire: 0, .. })));
}

#[test]
fn any_part_of_an_evaluation_circuit_changed_after_the_coin_toss() {
    for (name, byte) in [("garbled tables", 7), ("input rows", 40), ("output rows", 3)] {
        assert_caught(Check::EvaluationCircuit, |_, _| flipping(name, byte));
    }
}

#[test]
fn an_equality_value_changed_after_its_commitment() {
    assert_caught(Check::EqualityCommitment, |_, _| flipping("equality values", 35));
}

#[test]
fn a_lie_about_the_output() {
    assert_caught(Check::OutputAgreement, |_, _| only(Step::LieAboutOutput { wire: 0 }));
}

#[test]
fn encodings_that_are_not_canonical() {
    let spoil = |name| editing(name, |bytes| bytes[..32].fill(0xff));
    for message in ["transfer setup", "transfer queries", "share commitments"] {
        assert_always(Error::Malformed { message, problem: "holds an invalid group element" }, |_, _| spoil(message));
    }
    for message in ["opened shares", "key logarithms"] {
        assert_always(Error::Malformed { message, problem: "holds an invalid scalar" }, |_, _| spoil(message));
    }
}

#[test]
fn an_echo_of_the_honest_partys_commitment() {
    let game = game(4);
    let inputs = || PerParty { alice: bits(1, 4), bob: bits(2, 4) };
    for (names, check) in [
        (["coin commitment", "coin"], Check::CoinToss),
        (["equality commitment", "equality values"], Check::EqualityCommitment),
    ] {
        // The seed is the same, so Bob will say again what he says in this rehearsal.
        let (hook, transcript) = recording();
        game.with_cheater(inputs(), Party::Bob, hook);
        let echo = move |step, bytes: &mut Vec<u8>| {
            if let Some((_, his)) =
                transcript.borrow().iter().find(|(name, _)| names.contains(name) && step == Step::Send(name))
            {
                bytes.clone_from(his);
            }
        };
        assert_eq!(game.with_cheater(inputs(), Party::Alice, Box::new(echo)).bob.error(), Some(Error::Cheating(check)));
    }
}

#[test]
fn equal_queries_get_unrelated_pads() {
    let (hook, transcript) = recording();
    let repeat_first = editing("transfer queries", |bytes| bytes.copy_within(..32, 32));
    game(1)
        .play(PerParty { alice: bits(0, 4), bob: bits(0, 4) }, PerParty { alice: Some(hook), bob: Some(repeat_first) });
    let (_, answers) = transcript.take().into_iter().find(|(name, _)| *name == "transfer answers").unwrap();
    // Every wire's labels differ by Δ, so with equal pads the two ciphertexts of both wires would differ alike.
    let difference =
        |wire: usize| (0..16).map(|i| answers[32 + 32 * wire + i] ^ answers[48 + 32 * wire + i]).collect::<Vec<_>>();
    assert_ne!(difference(0), difference(1));
}

#[test]
fn bad_evaluation_circuits_lose_their_votes_and_never_cause_an_abort() {
    let game = game(6);
    let cheats: [fn(usize) -> Step; 3] = [
        |circuit| Step::InvertOutputs { circuit },
        |circuit| Step::ForgeShares { circuit },
        |circuit| Step::SpoilLabel { circuit, wire: 0 },
    ];
    for (cheater, cheat) in Party::BOTH.into_iter().flat_map(|party| cheats.map(|cheat| (party, cheat))) {
        let [_, mut bad] = cut(&game, cheater);
        bad.remove(1);
        let [even, odd] = [8, 9].map(|input| {
            let steps: Vec<_> = bad.iter().copied().map(cheat).collect();
            against(&game, cheater, input, deviating(move |step| steps.contains(&step)))
        });
        assert_eq!([even.output(), odd.output()], [bits(13, 5), bits(14, 5)]);
        assert_eq!(even.visible(), odd.visible());
        assert_eq!(odd.indices(cheater, Fate::Outvoted), bad);
    }
}

#[test]
fn even_a_cheater_who_guesses_the_cut_cannot_force_a_wrong_output() {
    assert_caught(Check::OutputAgreement, |_, evaluated| {
        let evaluated = evaluated.to_vec();
        deviating(move |step| matches!(step, Step::InvertOutputs { circuit } if evaluated.contains(&circuit)))
    });
}
