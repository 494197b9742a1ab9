//! Parts that the cut-and-choose protocols share.

mod cut;
pub mod odds;

pub use cut::Cut;
