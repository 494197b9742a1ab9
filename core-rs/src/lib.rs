//! The cryptography of `cutchoose`: plain Rust, with no JavaScript types, no sockets and no clock.
//!
//! The modules are layers, and each imports only from those before it in this list:
//!
//! 1. [`primitives`]: blocks, AES, hashing, the PRG, the group.
//! 2. [`circuit`]: the model, its builder, files and built-ins, and evaluation in the clear.
//! 3. [`link`]: all that a protocol sees of the world.
//! 4. [`tools`]: commitments, coin toss, equality test, secret sharing.
//! 5. [`ot`]: oblivious transfer.
//! 6. [`garble`]: garbling.
//! 7. [`protocols`]: one folder a protocol, and the table that lists them.

mod error;
mod party;

pub mod circuit;
pub mod garble;
pub mod link;
pub mod ot;
pub mod primitives;
pub mod protocols;
pub mod tools;

pub use error::{Check, Error, Result};
pub use party::{Audience, Party, PerParty};
