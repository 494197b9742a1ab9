//! The properties are those of the core's tests, which run them on seeded bytes.
#![allow(clippy::unwrap_used)]

#[path = "../../core-rs/tests/core/harness.rs"]
pub mod harness;
#[path = "../../core-rs/tests/core/hostile/mod.rs"]
pub mod hostile;
pub mod in_node;
