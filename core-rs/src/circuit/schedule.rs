//! A lowered circuit: a sequence of calls to gate blocks, over a store that holds the values between calls.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Word;
use super::block::GateBlock;
use crate::PerParty;

/// A call as lowering gives it. Call `i` defines value `FIRST_RESULT + i`.
pub(super) struct SymbolicCall {
    pub block: usize,
    pub arguments: Word,
}

/// The values of a schedule are the constants, Alice's input, Bob's input, and then the calls' results.
pub(super) const INPUT_VALUES: PerParty<usize> = PerParty { alice: 1, bob: 2 };
pub(super) const FIRST_RESULT: usize = 3;

/// A call with its places in the store.
pub(super) struct Call {
    pub block: usize,
    pub arguments: Vec<Range<usize>>,
    pub result: usize,
}

pub struct Schedule {
    pub(super) blocks: Vec<GateBlock>,
    pub(super) calls: Vec<Call>,
    pub(super) outputs: Vec<Range<usize>>,
    pub(super) store_slots: usize,
    input_bits: PerParty<usize>,
}

impl Schedule {
    /// Places each result in the store, where possible over an equally wide value that has had its last read.
    pub(super) fn new(
        input_bits: PerParty<usize>,
        blocks: Vec<GateBlock>,
        calls: &[SymbolicCall],
        outputs: &Word,
    ) -> Self {
        let mut reads_left = vec![0_usize; FIRST_RESULT + calls.len()];
        for span in calls.iter().flat_map(|call| &call.arguments.spans).chain(&outputs.spans) {
            reads_left[span.value] += 1;
        }

        let mut store_slots = 2 + input_bits.total();
        let mut places = vec![0..2, 2..2 + input_bits.alice, 2 + input_bits.alice..store_slots];
        let mut free: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut placed = Vec::with_capacity(calls.len());
        for call in calls {
            let arguments = locate(&call.arguments, &places);
            for span in &call.arguments.spans {
                reads_left[span.value] -= 1;
                if reads_left[span.value] == 0 {
                    free.entry(places[span.value].len()).or_default().push(places[span.value].start);
                }
            }
            let width = blocks[call.block].outputs.len();
            let result = free.get_mut(&width).and_then(Vec::pop).unwrap_or_else(|| {
                store_slots += width;
                store_slots - width
            });
            places.push(result..result + width);
            placed.push(Call { block: call.block, arguments, result });
        }
        Self { outputs: locate(outputs, &places), blocks, calls: placed, store_slots, input_bits }
    }

    pub fn input_bits(&self) -> PerParty<usize> {
        self.input_bits
    }

    pub fn output_bits(&self) -> usize {
        self.outputs.iter().map(Range::len).sum()
    }

    pub fn gates(&self) -> u64 {
        self.calls.iter().map(|call| self.blocks[call.block].gates.len() as u64).sum()
    }

    pub fn and_gates(&self) -> u64 {
        self.calls.iter().map(|call| self.blocks[call.block].and_gates as u64).sum()
    }

    /// How many AND gates each level of a walk has, where it has any.
    pub fn and_levels(&self) -> impl Iterator<Item = usize> {
        let levels = self.calls.iter().flat_map(|call| &self.blocks[call.block].levels);
        levels.map(|level| level.ands.len()).filter(|&gates| gates > 0)
    }

    /// How many wires a walk holds at once.
    pub fn width(&self) -> usize {
        self.store_slots + self.frame_slots()
    }

    /// The memory that the gates themselves take.
    pub fn bytes(&self) -> u64 {
        let block_bytes = |block: &GateBlock| size_of_val(&block.gates[..]) + size_of_val(&block.levels[..]);
        self.blocks.iter().map(|block| block_bytes(block) as u64).sum()
    }

    pub(super) fn frame_slots(&self) -> usize {
        self.blocks.iter().map(|block| block.slots).max().unwrap_or(2)
    }
}

fn locate(word: &Word, places: &[Range<usize>]) -> Vec<Range<usize>> {
    word.spans
        .iter()
        .map(|span| places[span.value].start + span.start)
        .zip(&word.spans)
        .map(|(start, span)| start..start + span.len)
        .collect()
}
