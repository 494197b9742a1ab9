//! What a host provides to run a protocol.

use std::task::Poll;

use serde::Serialize;

use super::CircuitState;

/// A longer message travels as several frames.
pub const MAX_FRAME_BYTES: usize = 256 << 10;

/// An ordered, private and authentic channel to the peer. There are no wakers: the host polls the protocol again
/// whenever a frame or room for one has arrived.
pub trait Channel {
    /// Takes the frame, unless the peer has too many unread.
    fn poll_send(&self, frame: &[u8]) -> Poll<()>;
    fn poll_receive(&self) -> Poll<Vec<u8>>;
    fn record(&self, event: Event);
}

pub enum Event {
    Phase(&'static str),
    Worked(u64),
    /// This party now waits for an answer.
    Round,
    Circuit(CircuitState),
}

/// What has become of a garbled circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Pending,
    Committed,
    /// Opened, so that it can be checked.
    Checked,
    Evaluated,
    /// Evaluated, and its output was not the result. Only its evaluator knows.
    Outvoted,
}

impl Fate {
    /// The fate of an evaluation circuit. Every one gets a mark, so the work does not tell how many were outvoted.
    pub fn of_vote(agrees: subtle::Choice) -> Self {
        if agrees.into() { Self::Evaluated } else { Self::Outvoted }
    }
}
