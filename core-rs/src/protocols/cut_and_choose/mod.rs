//! Parts that the cut-and-choose protocols share.
//!
//! - The circuits: [`Built`] is a builder's side of them, and [`Committed`] an evaluator's. [`Cut`] says which are
//!   checked, and [`odds`] how many there must be.
//! - The builder's input: two ways to give it keys and to hold it to one input, [`proved_keys`] and [`logarithm_keys`].
//! - Where only Alice builds: [`transfer`] brings Bob's input in, and [`one_sided`] takes Alice's output out.

pub(super) mod built;
pub(super) mod committed;
mod cut;
pub(super) mod logarithm_keys;
pub(super) mod majority;
pub mod odds;
pub(super) mod one_sided;
pub mod output_mac;
pub(super) mod proved_keys;
pub(super) mod setting;
pub(super) mod transfer;

pub(super) use built::Built;
pub(super) use committed::Committed;
pub use cut::Cut;
pub(super) use setting::{Setting, Shape, phases};
