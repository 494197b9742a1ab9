//! Adds values, blocks and instructions to a schedule in the making.

use rustc_hash::FxHashMap;

use super::arithmetic::Goal;
use super::gates::Gates;
use crate::circuit::block::GateBlock;
use crate::circuit::instruction::Instruction;
use crate::circuit::netlist::FIRST_INPUT;
use crate::circuit::schedule::Draft;
use crate::circuit::word::{CONSTANTS, Span};
use crate::circuit::{Builder, Netlist, Wire, Word};
use crate::{Error, Result};

/// Names a block by its generator and the sizes that it was generated for.
type BlockKey = (&'static str, [usize; 3]);

type Generator<'g> = dyn for<'a> FnMut(Gates<'a>, &[Wire<'a>]) -> Vec<Wire<'a>> + 'g;

/// Of gates and parts of instructions, each counted once however often it runs.
const MAX_WRITTEN: usize = 1 << 25;

pub(super) struct Lowering {
    pub draft: Draft,
    goal: Goal,
    known: FxHashMap<BlockKey, usize>,
    pub written: usize,
}

impl Lowering {
    pub fn new(goal: Goal) -> Self {
        let draft = Draft { constants: vec![false, true], values: vec![(0, 0)], ..Draft::default() };
        Self { draft, goal, known: FxHashMap::default(), written: 0 }
    }

    pub fn require_room(&self) -> Result<()> {
        if self.written + self.draft.constants.len() / 8 <= MAX_WRITTEN {
            return Ok(());
        }
        Err(Error::LimitExceeded(
            "A circuit is limited to about 2^25 gates as it is written down. Use fold, map or repeat, whose body counts once.".into(),
        ))
    }

    /// A new value, which the next instruction may write.
    pub fn value(&mut self, len: usize) -> Span {
        self.draft.values.push((len, self.draft.instructions.len()));
        Span { value: self.draft.values.len() - 1, start: 0, len }
    }

    pub fn constant(&mut self, bits: Vec<bool>) -> Word {
        let span = Span { value: CONSTANTS, start: self.draft.constants.len(), len: bits.len() };
        self.draft.constants.extend(bits);
        span.into()
    }

    pub fn emit(&mut self, mut instruction: Instruction) {
        self.written += 4 * instruction.spans_mut().count();
        self.draft.instructions.push(instruction);
    }

    /// Calls the block named `key`, which is generated only at its first call, and so knows nothing of its arguments.
    pub fn call(&mut self, key: BlockKey, arguments: &[&Word], generate: &mut Generator) -> Word {
        let arguments = Word::join(arguments.iter().copied());
        if !self.known.contains_key(&key) {
            let netlist = self.generate(arguments.bits(), generate);
            self.known.insert(key, self.draft.blocks.len());
            self.draft.blocks.push(GateBlock::new(&netlist));
        }
        self.call_block(self.known[&key], arguments).into()
    }

    pub fn call_as_given(&mut self, netlist: &Netlist, arguments: &Word) -> Word {
        let blocks = &mut self.draft.blocks;
        let block = *self.known.entry(("gates", [std::ptr::from_ref(netlist).addr(), 0, 0])).or_insert_with(|| {
            blocks.push(GateBlock::new(netlist));
            blocks.len() - 1
        });
        self.call_block(block, arguments.clone()).into()
    }

    /// Makes a block for these very arguments, and calls it. Their constants and repeats are folded into it, and those
    /// of its result pass on to what reads that.
    pub fn specialise(&mut self, arguments: &Word, generate: &mut Generator) -> Word {
        // Wires are numbered as in a netlist, and each is a bit of some value.
        let mut sources = vec![(CONSTANTS, 0), (CONSTANTS, 1)];
        let mut numbers = FxHashMap::default();
        let mut operand = Vec::with_capacity(arguments.bits());
        for source in arguments.spans.iter().flat_map(|span| span.range().map(|bit| (span.value, bit))) {
            operand.push(match source {
                (CONSTANTS, bit) => self.draft.constants[bit].into(),
                _ => *numbers.entry(source.0 as u64 * (1 << 32) + source.1 as u64).or_insert_with(|| {
                    sources.push(source);
                    sources.len() as u32 - 1
                }),
            });
        }
        let inputs = FIRST_INPUT as usize..sources.len();
        let mut netlist = self.generate(inputs.len(), &mut |gates, _| {
            generate(gates, &operand.iter().map(|&wire| gates.builder.wire(wire)).collect::<Vec<_>>())
        });

        let (wanted, result) = (std::mem::take(&mut netlist.outputs), self.draft.values.len());
        sources.resize(inputs.end + netlist.nodes.len(), (result, usize::MAX));
        for &wire in &wanted {
            if let (_, bit @ usize::MAX) = &mut sources[wire as usize] {
                *bit = netlist.outputs.len();
                netlist.outputs.push(wire);
            }
        }
        if !netlist.outputs.is_empty() {
            self.draft.blocks.push(GateBlock::new(&netlist));
            self.call_block(self.draft.blocks.len() - 1, word_of(&sources, &mut { inputs }));
        }
        word_of(&sources, &mut wanted.into_iter().map(|wire| wire as usize))
    }

    fn generate(&mut self, inputs: usize, generate: &mut Generator) -> Netlist {
        let goal = self.goal;
        Builder::optimise(inputs, &mut |builder, wires| {
            let outputs = generate(Gates { builder, goal }, wires);
            self.written += inputs + builder.gate_count() + outputs.len();
            outputs
        })
    }

    fn call_block(&mut self, block: usize, arguments: Word) -> Span {
        let result = self.value(self.draft.blocks[block].outputs.len());
        self.emit(Instruction::Call { block, arguments, result });
        result
    }
}

fn word_of(sources: &[(usize, usize)], wires: &mut dyn Iterator<Item = usize>) -> Word {
    let mut word = Word::default();
    wires.for_each(|wire| word.push(Span { value: sources[wire].0, start: sources[wire].1, len: 1 }));
    word
}
