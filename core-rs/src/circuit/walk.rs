//! Runs a schedule on any kind of wire. The walk does the XORs, which are free in every protocol, and hands
//! the AND gates to its caller.

use std::ops::{BitXor, Range};

use super::Schedule;
use super::block::Gate;
use super::netlist::FIRST_INPUT;
use crate::PerParty;
use crate::primitives::Erase;

pub struct Walk<'a, W> {
    schedule: &'a Schedule,
    store: Vec<W>,
    frame: Vec<W>,
    call: usize,
    /// The next level of the current call.
    level: usize,
    /// What is left of the level before it.
    ands: &'a [Gate],
}

impl<'a, W: Copy + BitXor<Output = W>> Walk<'a, W> {
    /// `constants` are the wires that stand for 0 and 1.
    pub fn new(schedule: &'a Schedule, constants: [W; 2], inputs: PerParty<&[W]>) -> Self {
        let widths = PerParty::from_fn(|party| inputs[party].len());
        assert_eq!(widths, schedule.input_bits(), "callers check the width of what users and peers give them");
        let mut store = Vec::with_capacity(schedule.store_slots);
        [&constants, inputs.alice, inputs.bob].into_iter().for_each(|wires| store.extend_from_slice(wires));
        store.resize(schedule.store_slots, constants[0]);
        let mut frame = vec![constants[0]; schedule.frame_slots()];
        frame[1] = constants[1];
        let mut walk = Self { schedule, store, frame, call: 0, level: 0, ands: &[] };
        walk.load_arguments();
        walk
    }

    /// Up to `most` AND gates of one level, and the slots that they refer to; `None` after the last gate.
    ///
    /// The caller sets every gate's output before it asks again. It may read several gates' operands before it
    /// writes their outputs, but must write in order, since a gate may take over the slot of an earlier one.
    pub fn next_ands(&mut self, most: usize) -> Option<(&'a [Gate], &mut [W])> {
        while self.ands.is_empty() {
            let call = self.schedule.calls.get(self.call)?;
            let block = &self.schedule.blocks[call.block];
            if let Some(level) = block.levels.get(self.level) {
                let frame = self.frame.as_mut_slice();
                for gate in &block.gates[level.xors.clone()] {
                    frame[gate.output as usize] = frame[gate.left as usize] ^ frame[gate.right as usize];
                }
                self.ands = &block.gates[level.ands.clone()];
                self.level += 1;
            } else {
                for (place, &slot) in self.store[call.result..].iter_mut().zip(&block.outputs) {
                    *place = self.frame[slot as usize];
                }
                (self.call, self.level) = (self.call + 1, 0);
                self.load_arguments();
            }
        }
        let gates;
        (gates, self.ands) = self.ands.split_at(most.min(self.ands.len()));
        Some((gates, &mut self.frame))
    }

    /// Sets the output of each of the next `count` AND gates to what `and` makes of its operands.
    #[inline(always)]
    pub fn take_ands(&mut self, mut count: usize, mut and: impl FnMut([W; 2]) -> W) {
        while count > 0
            && let Some((gates, slots)) = self.next_ands(count)
        {
            gates.iter().for_each(|gate| slots[gate.output as usize] = and(gate.operands(slots)));
            count -= gates.len();
        }
    }

    /// Runs to the end, with `and` for each AND gate that is left, and gives the output wires.
    pub fn finish_with(&mut self, mut and: impl FnMut(W, W) -> W) -> Vec<W> {
        while let Some((gates, slots)) = self.next_ands(usize::MAX) {
            for gate in gates {
                slots[gate.output as usize] = and(slots[gate.left as usize], slots[gate.right as usize]);
            }
        }
        self.schedule.outputs.iter().flat_map(|range| &self.store[range.clone()]).copied().collect()
    }

    /// The output wires, once the caller has handled every AND gate.
    pub fn finish(&mut self) -> Vec<W> {
        self.finish_with(|_, _| unreachable!("callers take as many AND gates as the schedule has"))
    }

    fn load_arguments(&mut self) {
        let Some(call) = self.schedule.calls.get(self.call) else { return };
        let mut slot = FIRST_INPUT as usize;
        for Range { start, end } in call.arguments.iter().cloned() {
            self.frame[slot..slot + end - start].copy_from_slice(&self.store[start..end]);
            slot += end - start;
        }
    }
}

impl<W: Copy> Erase for Walk<'_, W> {
    fn erase(&mut self) {
        self.store.erase();
        self.frame.erase();
    }
}
