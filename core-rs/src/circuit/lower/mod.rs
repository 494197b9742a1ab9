//! Lowers a circuit's operations to calls of gate blocks.
//!
//! Both parties must lower alike, so any change to the gates made here needs a new wire version.

mod aes;
mod arithmetic;
pub(super) mod field;

use std::collections::BTreeMap;

use super::block::GateBlock;
use super::model::Step;
use super::schedule::{FIRST_RESULT, INPUT_VALUES, SymbolicCall};
use super::word::CONSTANTS;
use super::{Circuit, Netlist, Operation, Schedule, Word};
use crate::PerParty;

/// Names a block by its generator and the sizes that it was generated for.
type BlockKey = (&'static str, [usize; 3]);

#[derive(Default)]
struct Lowering {
    blocks: Vec<GateBlock>,
    known: BTreeMap<BlockKey, usize>,
    calls: Vec<SymbolicCall>,
}

impl Lowering {
    /// Calls the block named `key`, which is generated only at its first call.
    fn call<const N: usize>(
        &mut self,
        key: BlockKey,
        arguments: [&Word; N],
        generate: impl FnOnce() -> Netlist,
    ) -> Word {
        let block = match self.known.get(&key) {
            Some(&block) => block,
            None => self.add_block(&generate()),
        };
        self.known.insert(key, block);
        self.call_block(block, Word::join(arguments))
    }

    fn add_block(&mut self, netlist: &Netlist) -> usize {
        self.blocks.push(GateBlock::new(netlist));
        self.blocks.len() - 1
    }

    fn call_block(&mut self, block: usize, arguments: Word) -> Word {
        let result = Word::whole(FIRST_RESULT + self.calls.len(), self.blocks[block].outputs.len());
        self.calls.push(SymbolicCall { block, arguments });
        result
    }

    fn apply(&mut self, operation: &Operation, operand: Word) -> Word {
        let (a, b) = operand.split_at(operand.bits() / 2);
        match operation {
            Operation::Gates(netlist) => {
                let block = self.add_block(netlist);
                self.call_block(block, operand)
            }
            Operation::Xor => arithmetic::xor(self, &a, &b),
            Operation::Add => arithmetic::add(self, &a, &b),
            Operation::Multiply => arithmetic::multiply(self, &a, &b),
            Operation::GreaterThan => arithmetic::greater_than(self, &a, &b),
            Operation::Aes128 => aes::encrypt(self, &a, &b),
            Operation::PolynomialHash(bits) => field::polynomial_hash(self, *bits, &operand),
            Operation::Mask => arithmetic::mask(self, &operand),
        }
    }
}

impl Circuit {
    /// Each party's input wires are its inputs in the interface's order, and likewise the output wires.
    pub fn lower(&self) -> Schedule {
        let input_bits = self.input_bits();
        let mut unused = PerParty::from_fn(|party| Word::whole(INPUT_VALUES[party], input_bits[party]));
        let mut inputs = self.inputs().iter();
        let mut lowering = Lowering::default();
        let mut values = vec![Word::whole(CONSTANTS, 2)];
        for step in &self.steps {
            values.push(match step {
                Step::Apply(operation, operand) => lowering.apply(operation, substitute(operand, &values)),
                Step::Input => {
                    let input = inputs.next().expect("an input is added to the steps and the interface together");
                    let wires;
                    (wires, unused[input.party]) = unused[input.party].split_at(input.value_type.bits());
                    wires
                }
            });
        }
        let outputs = substitute(&Word::join(&self.results), &values);
        Schedule::new(input_bits, lowering.blocks, &lowering.calls, &outputs)
    }
}

/// Rewrites a word over the circuit's values as one over the schedule's.
fn substitute(word: &Word, values: &[Word]) -> Word {
    let pieces = word.spans.iter().map(|span| values[span.value].slice(span.start..span.start + span.len));
    Word::join(&pieces.collect::<Vec<_>>())
}
