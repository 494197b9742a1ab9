//! A circuit as lowering sees it: which steps an output needs, and about how many gates each is.

use crate::circuit::model::Step;
use crate::circuit::{Circuit, Operation, Word};

pub struct Function<'a> {
    pub circuit: &'a Circuit,
    pub callees: Vec<Function<'a>>,
    /// Those that compute something that is needed.
    pub steps: Vec<Needed<'a>>,
    /// With every call and loop written out.
    pub size: u64,
    /// The word of its outputs.
    pub result: Word,
}

pub struct Needed<'a> {
    /// The value that it defines.
    pub value: usize,
    pub operation: &'a Operation,
    pub operand: &'a Word,
    pub size: u64,
}

impl<'a> Function<'a> {
    pub fn new(circuit: &'a Circuit) -> Self {
        let callees: Vec<_> = circuit.callees.iter().map(Self::new).collect();
        let result = Word::join(&circuit.results);
        let mut is_needed = vec![false; circuit.steps.len() + 1];
        result.spans.iter().for_each(|span| is_needed[span.value] = true);

        let mut size =
            circuit.inputs().iter().map(|input| input.value_type.bits() as u64).sum::<u64>() + result.bits() as u64;
        let mut steps = Vec::new();
        for (index, step) in circuit.steps.iter().enumerate().rev() {
            match step {
                Step::Apply(Operation::Constant(bits, _), _) => size = size.saturating_add(*bits as u64),
                Step::Apply(operation, operand) if is_needed[index + 1] => {
                    operand.spans.iter().for_each(|span| is_needed[span.value] = true);
                    let own = size_of(operation, operand.bits() as u64, &callees);
                    steps.push(Needed { value: index + 1, operation, operand, size: own });
                    size = size.saturating_add(own);
                }
                _ => {}
            }
        }
        steps.reverse();
        Self { circuit, callees, steps, size, result }
    }
}

/// A rough count of gates, and never less than the operand's `bits`.
fn size_of(operation: &Operation, bits: u64, callees: &[Function]) -> u64 {
    match operation {
        Operation::Gates(netlist) => bits + (netlist.nodes.len() + netlist.outputs.len()) as u64,
        Operation::Xor | Operation::And | Operation::Mask | Operation::Constant(..) => bits,
        Operation::Select | Operation::Equal => 2 * bits,
        Operation::Add | Operation::Subtract | Operation::GreaterThan => 3 * bits,
        Operation::CountOnes => 5 * bits,
        Operation::Multiply | Operation::WrappingMultiply | Operation::Divide => 3 * bits * bits / 2,
        Operation::Aes128 => 32_000,
        // Only protocols add this, and it is always lowered to calls.
        Operation::PolynomialHash(_) => u64::MAX,
        Operation::Call(callee) => callees[*callee].size,
        Operation::Repeat(repeat) => callees[repeat.body].size.saturating_mul(repeat.turns as u64),
    }
}
