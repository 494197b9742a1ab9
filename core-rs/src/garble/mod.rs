//! Garbling with free XOR (Kolesnikov and Schneider 2008) and half-gates (Zahur, Rosulek and Evans 2015).
//!
//! A wire's two labels differ by the circuit's Δ, whose lowest bit is 1. A label's lowest bit is its colour.
//! Only [`tables`] is an older scheme, with neither.

mod batch;
mod blueprint;
mod family;
mod half_gates;
mod levels;
pub mod single;
pub mod tables;
pub mod translation;

pub use blueprint::{Blueprint, LabelPairs};
pub use family::{Evaluation, Family, Garbled};
pub use half_gates::TABLE_BYTES;
pub use levels::Levels;
