//! The core's counts of its operations, and its exercises for timing them.

use cutchoose_core::primitives::Operation;
use wasm_bindgen::prelude::*;

use crate::convert::from_js;

/// How often each operation of the catalogue has been done since the last call.
#[wasm_bindgen(js_name = takeOperations)]
pub fn take_operations() -> Vec<f64> {
    Operation::ALL.map(|operation| operation.take_count() as f64).to_vec()
}

#[wasm_bindgen]
pub struct Exercise(Operation, Box<dyn Fn()>);

#[wasm_bindgen]
impl Exercise {
    #[wasm_bindgen(constructor)]
    pub fn new(operation: JsValue) -> Result<Self, JsValue> {
        from_js(operation).map(|operation: Operation| Self(operation, operation.exercise()))
    }

    /// Does the operation for about a millisecond, and tells how often.
    pub fn step(&self) -> f64 {
        self.0.take_count();
        self.1();
        self.0.take_count() as f64
    }
}
