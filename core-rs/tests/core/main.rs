//! The core's tests, as one binary so that they link once.
#![allow(clippy::unwrap_used)]

mod aes_checks;
mod circuits;
mod formats;
mod harness;
mod hke_cheats;
mod primitives;
mod protocols;
mod tools;
