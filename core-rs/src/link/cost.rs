//! Rough costs of the operations that dominate a run, in about microseconds of WebAssembly.
//!
//! They only weigh one step against another, so that the reported fraction of a run moves evenly.

/// A secret multiple of a base that has a table.
pub const fn fixed_base(count: usize) -> u64 {
    42 * count as u64
}

/// A public multiple of the generator, or one term of a multi-scalar multiplication.
pub const fn public_base(count: usize) -> u64 {
    18 * count as u64
}

pub const fn variable_base(count: usize) -> u64 {
    150 * count as u64
}

/// `uses` secret multiples of one new base.
pub const fn multiples(uses: usize) -> u64 {
    if uses < 4 { variable_base(uses) } else { variable_base(2) + fixed_base(uses) }
}

/// Decoding points, or encoding them one by one.
pub const fn coding(count: usize) -> u64 {
    14 * count as u64
}

/// Garbling or evaluating AND gates, in one circuit or in a batch of eight.
pub const fn gates(count: u64) -> u64 {
    count
}
