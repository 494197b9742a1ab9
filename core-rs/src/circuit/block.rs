//! A netlist made ready to run: gates sorted into levels, and wires packed into reusable slots.

use std::ops::Range;

use super::netlist::{FIRST_INPUT, Netlist};

/// A gate, by the slots that it reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub left: u32,
    pub right: u32,
    pub output: u32,
}

impl Gate {
    #[inline(always)]
    pub fn operands<W: Copy>(&self, slots: &[W]) -> [W; 2] {
        [slots[self.left as usize], slots[self.right as usize]]
    }
}

/// XOR gates to run in order, then AND gates none of which needs another's result.
pub(super) struct Level {
    pub xors: Range<usize>,
    pub ands: Range<usize>,
}

/// Runs in a frame of `slots` slots, which starts with the two constants and then the inputs.
pub(super) struct GateBlock {
    pub gates: Vec<Gate>,
    pub levels: Vec<Level>,
    pub outputs: Vec<u32>,
    pub slots: usize,
    pub and_gates: usize,
}

impl GateBlock {
    pub fn new(netlist: &Netlist) -> Self {
        let (order, levels) = sort_into_levels(netlist);
        let first_gate = netlist.first_gate();

        // Constants and outputs get one read that never happens, which keeps their slots.
        let mut reads_left = vec![0_u32; first_gate + netlist.nodes.len()];
        let operands = netlist.nodes.iter().flat_map(|node| node.operands());
        for wire in operands.chain(0..FIRST_INPUT).chain(netlist.outputs.iter().copied()) {
            reads_left[wire as usize] += 1;
        }

        let mut slot_of: Vec<u32> = (0..reads_left.len() as u32).collect();
        let (mut slots, mut free) = (first_gate, Vec::new());
        let mut gates = Vec::with_capacity(order.len());
        for index in order {
            let operands = netlist.nodes[index as usize].operands().map(|wire| wire as usize);
            for wire in operands {
                reads_left[wire] -= 1;
                if reads_left[wire] == 0 {
                    free.push(slot_of[wire]);
                }
            }
            let output = free.pop().unwrap_or_else(|| {
                slots += 1;
                slots as u32 - 1
            });
            let wire = first_gate + index as usize;
            slot_of[wire] = output;
            if reads_left[wire] == 0 {
                free.push(output);
            }
            gates.push(Gate { left: slot_of[operands[0]], right: slot_of[operands[1]], output });
        }

        let outputs = netlist.outputs.iter().map(|&wire| slot_of[wire as usize]).collect();
        let and_gates = levels.iter().map(|level| level.ands.len()).sum();
        Self { gates, levels, outputs, slots, and_gates }
    }

    /// How many AND gates each level has, where it has any.
    pub fn and_levels(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.ands.len()).filter(|&gates| gates > 0)
    }
}

/// Orders the gates so that each runs at the earliest level that it can.
fn sort_into_levels(netlist: &Netlist) -> (Vec<u32>, Vec<Level>) {
    // Level d has two stages: 2d for its XORs and 2d + 1 for its ANDs.
    let mut depth = vec![0_u32; netlist.first_gate()];
    let mut stages = Vec::with_capacity(netlist.nodes.len());
    for node in &netlist.nodes {
        let [a, b] = node.operands();
        let level = depth[a as usize].max(depth[b as usize]);
        depth.push(level + u32::from(node.is_and()));
        stages.push(2 * level + u32::from(node.is_and()));
    }

    // A counting sort, which keeps the XORs of a level in an order that works.
    let level_count = stages.iter().max().map_or(0, |last| *last as usize / 2 + 1);
    let mut starts = vec![0; 2 * level_count + 1];
    for &stage in &stages {
        starts[stage as usize + 1] += 1;
    }
    for stage in 1..starts.len() {
        starts[stage] += starts[stage - 1];
    }
    let levels = starts.windows(3).step_by(2).map(|at| Level { xors: at[0]..at[1], ands: at[1]..at[2] }).collect();
    let mut order = vec![0; stages.len()];
    for (index, stage) in (0..).zip(stages) {
        order[starts[stage as usize]] = index;
        starts[stage as usize] += 1;
    }
    (order, levels)
}
