//! Oblivious transfer: the receiver learns one of two messages, and the sender does not learn which.

pub mod cut_and_choose;
pub mod naor_pinkas;
