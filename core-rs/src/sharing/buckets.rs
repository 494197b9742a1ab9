//! How a circuit's AND gates are cut into batches, and how many leaky triples go into each good one.

use crate::link::cost::{self, Cost};

/// A batch of this size takes some tens of megabytes, and needs buckets of 4 at 40 bits for a billion gates.
const MAX_BATCH: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Buckets {
    gates: u64,
    /// The gates of each batch but the last, which may have a few fewer.
    pub batch: usize,
    /// How many leaky triples are combined into one.
    pub size: usize,
    /// The probability that the best cheat learns anything about any triple of the run.
    pub cheating_bound: f64,
}

impl Buckets {
    /// The smallest buckets for which the bounds of all batches sum to at most 2^−`security`.
    pub fn new(gates: u64, security: u32) -> Self {
        let batches = gates.div_ceil(MAX_BATCH).max(1);
        let batch = gates.div_ceil(batches).max(1);
        let bound = |size| (batches - 1) as f64 * leak(batch, size) + leak(gates - (batches - 1) * batch, size);
        let mut size = 1;
        while bound(size) > 0.5_f64.powi(security as i32) {
            size += 1;
        }
        Self { gates, batch: batch as usize, size: size as usize, cheating_bound: bound(size) }
    }

    /// The gates of each batch.
    pub fn batches(&self) -> impl Iterator<Item = usize> + use<> {
        let (gates, batch) = (self.gates, self.batch as u64);
        (0..gates.div_ceil(batch)).map(move |index| batch.min(gates - index * batch) as usize)
    }

    pub fn count(&self) -> u64 {
        self.gates.div_ceil(self.batch as u64)
    }

    pub fn cost(&self, of_batch: impl Fn(usize) -> Cost) -> Cost {
        cost::in_batches(self.gates, self.batch, of_batch)
    }
}

/// A cheater who attacks t triples goes unseen with probability 2^−t, and gains only if a whole bucket is among them:
/// at most n·C(t, B) / C(n·B, B) for n buckets of B. The product grows until t = 2·B.
fn leak(buckets: u64, size: u64) -> f64 {
    if buckets == 0 {
        return 0.0;
    }
    let attacked = size * buckets.min(2);
    let one_bucket: f64 = (0..size).map(|i| (attacked - i) as f64 / (buckets * size - i) as f64).product();
    buckets as f64 * one_bucket * 0.5_f64.powi(attacked as i32)
}
