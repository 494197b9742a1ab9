//! Runs inside WebAssembly, where the AES is the `simd128` one.
#![cfg(target_arch = "wasm32")]

#[path = "../../core-rs/tests/core/aes_checks.rs"]
mod aes_checks;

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
