//! Runs inside WebAssembly, where the kernels are the `simd128` ones.
#![cfg(target_arch = "wasm32")]

#[path = "../../core-rs/tests/core/aes_checks.rs"]
mod aes_checks;
#[path = "../../core-rs/tests/core/group_checks.rs"]
mod group_checks;
#[path = "../../core-rs/tests/core/kernel_checks.rs"]
mod kernel_checks;

use cutchoose_core::primitives::Block;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn this_build_uses_simd() {
    assert_eq!(Block::BACKEND, "simd128");
}

#[wasm_bindgen_test]
fn gives_the_fips_197_ciphertext() {
    aes_checks::gives_the_fips_197_ciphertext();
}

#[wasm_bindgen_test]
fn agrees_with_the_aes_crate_in_every_lane() {
    aes_checks::agrees_with_the_aes_crate_in_every_lane();
}

#[wasm_bindgen_test]
fn the_group_agrees_with_curve25519_dalek() {
    group_checks::run_all();
}

#[wasm_bindgen_test]
fn the_other_kernels_agree_with_their_references() {
    kernel_checks::a_stream_is_the_librarys_output_stream();
    kernel_checks::the_oracle_is_the_librarys_keyed_hash();
    kernel_checks::the_transpose_moves_every_bit();
}
