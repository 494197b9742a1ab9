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

/// A security check. Whether one fails never depends on the honest party's input, so it is safe to name it to the peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Check {
    #[error("it sent a group element that would void the oblivious transfer")]
    OtSetup,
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
}

impl Check {
    /// The `check` of the JavaScript error. Programs match on these names, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::OtSetup => "ot-setup",
            Self::OtMessages => "ot-messages",
            Self::CoinToss => "coin-toss",
            Self::CheckCircuit => "check-circuit",
            Self::EvaluationCircuit => "evaluation-circuit",
            Self::OutputShares => "output-shares",
            Self::InputConsistency => "input-consistency",
            Self::EqualityCommitment => "equality-commitment",
            Self::OutputAgreement => "output-agreement",
        }
    }

    /// Fails with this check unless it `holds`.
    pub fn require(self, holds: impl Into<bool>) -> Result<()> {
        if holds.into() { Ok(()) } else { Err(Error::Cheating(self)) }
    }
}
