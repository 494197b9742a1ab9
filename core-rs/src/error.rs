//! Every way in which the core can fail. No message holds a secret.

/// The result of anything in the core that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Each variant is one `code` of the JavaScript `CutChooseError`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidInput(String),
    #[error("Line {line} of the circuit file: {cause}.")]
    InvalidCircuit { line: usize, cause: String },
    #[error("{0}")]
    LimitExceeded(String),
    #[error("The other party's message “{message}” {problem}. Its software is faulty, or it is trying to cheat.")]
    Malformed { message: &'static str, problem: &'static str },
    #[error("The other party cheated: {0}. The run has no result; do not run again with this party.")]
    Cheating(Check),
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidInput(_) => "INVALID_INPUT",
            Self::InvalidCircuit { .. } => "INVALID_CIRCUIT",
            Self::LimitExceeded(_) => "LIMIT_EXCEEDED",
            Self::Malformed { .. } => "MALFORMED_MESSAGE",
            Self::Cheating(_) => "CHEATING_DETECTED",
        }
    }
}

/// The bits of every check but the cut. A small statistical security only means fewer circuits, since only there is a
/// cheat that fails sure to be seen.
pub fn secret_bits(statistical_security: u32) -> u32 {
    statistical_security.max(40)
}

/// A security check. Unless the peer has guessed the cut, whether one fails does not depend on the honest party's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Check {
    #[error("it sent a group element that would void the oblivious transfer")]
    OtSetup,
    #[error("it could not prove that its set-up of the oblivious transfer is sound")]
    OtSetupProof,
    #[error("it could not prove that it asked for the same input in every circuit")]
    SingleChoice,
    #[error("it named other circuits to check than those that it had chosen")]
    CheckSet,
    #[error("the token of an evaluation circuit was not properly encrypted")]
    EvaluationToken,
    #[error("it gave the two values of an input wire the same key")]
    DistinctKeys,
    #[error("the keys of an opened circuit are not those that it had committed to")]
    KeyCommitment,
    #[error("its oblivious transfer for an opened circuit held a wrong label")]
    OtMessages,
    #[error("it changed its coin after it had committed to it")]
    CoinToss,
    #[error("an opened circuit is not a garbling of the agreed function")]
    CheckCircuit,
    #[error("a circuit that it sent is not the one that it had committed to")]
    EvaluationCircuit,
    #[error("the output shares of an opened circuit do not match their commitments")]
    OutputShares,
    #[error("it used different inputs in different circuits")]
    InputConsistency,
    #[error("it changed its value in the equality test after it had committed to it")]
    EqualityCommitment,
    #[error("it could not confirm the output")]
    OutputAgreement,
    #[error("its output labels do not match their hashes")]
    OutputLabels,
    #[error("its output labels for 0 and 1 are the same")]
    ZeroDelta,
    #[error("it fed the recovery another secret than that of its output labels")]
    RecoveryInput,
    #[error("none of its circuits gave a valid output")]
    NoValidOutput,
    #[error("the output that it sent is not the one that the circuit gave")]
    OutputMac,
    #[error("it used different choices in different columns of the oblivious transfer")]
    OtConsistency,
    #[error("it spoiled a triple")]
    TripleCheck,
    #[error("it opened a share that does not match its MAC")]
    ShareMac,
    #[error("a row of its garbled circuit does not match its MAC")]
    GarbledRow,
    #[error("it could not prove that it asked for only one message of each transfer")]
    OtQueryProof,
    #[error("it changed its challenge after it had committed to it")]
    ChallengeCommitment,
    #[error("a commitment set that it opened does not hold one bit and that bit's keys")]
    CommitmentSet,
    #[error("it showed a share that is not a codeword")]
    Codeword,
    #[error("it showed a codeword that does not match its MAC")]
    CodewordMac,
    #[error("its decomposition of a codeword has more than one bit in a byte")]
    BitDecomposition,
    #[error("it encoded another factor, product or mask than the authenticated one")]
    CodewordData,
}

impl Check {
    /// The `check` of the JavaScript error. Programs match on these names, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::OtSetup => "ot-setup",
            Self::OtSetupProof => "ot-setup-proof",
            Self::SingleChoice => "single-choice",
            Self::CheckSet => "check-set",
            Self::EvaluationToken => "evaluation-token",
            Self::DistinctKeys => "distinct-keys",
            Self::KeyCommitment => "key-commitment",
            Self::OtMessages => "ot-messages",
            Self::CoinToss => "coin-toss",
            Self::CheckCircuit => "check-circuit",
            Self::EvaluationCircuit => "evaluation-circuit",
            Self::OutputShares => "output-shares",
            Self::InputConsistency => "input-consistency",
            Self::EqualityCommitment => "equality-commitment",
            Self::OutputAgreement => "output-agreement",
            Self::OutputLabels => "output-labels",
            Self::ZeroDelta => "zero-delta",
            Self::RecoveryInput => "recovery-input",
            Self::NoValidOutput => "no-valid-output",
            Self::OutputMac => "output-mac",
            Self::OtConsistency => "ot-consistency",
            Self::TripleCheck => "triple-check",
            Self::ShareMac => "share-mac",
            Self::GarbledRow => "garbled-row",
            Self::OtQueryProof => "ot-query-proof",
            Self::ChallengeCommitment => "challenge-commitment",
            Self::CommitmentSet => "commitment-set",
            Self::Codeword => "codeword",
            Self::CodewordMac => "codeword-mac",
            Self::BitDecomposition => "bit-decomposition",
            Self::CodewordData => "codeword-data",
        }
    }

    /// Fails with this check unless it `holds`.
    pub fn require(self, holds: impl Into<bool>) -> Result<()> {
        if holds.into() { Ok(()) } else { Err(Error::Cheating(self)) }
    }
}
