//! Builds a [`Netlist`] from ordinary Rust expressions.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::netlist::{FIRST_INPUT, Netlist, Node, ONE, ZERO};

/// Records the gates that `^`, `&`, `|` and `!` on its wires stand for. A gate whose result is known is left out.
///
/// ```
/// use cutchoose_core::circuit::Builder;
///
/// let half_adder = Builder::build(2, |_, bits| vec![bits[0] ^ bits[1], bits[0] & bits[1]]);
/// ```
pub struct Builder {
    pub(super) inputs: usize,
    nodes: RefCell<Vec<Node>>,
}

impl Builder {
    /// The netlist of `outputs`, a function of `inputs` wires.
    pub fn build(inputs: usize, outputs: impl for<'a> FnOnce(&'a Builder, &[Wire<'a>]) -> Vec<Wire<'a>>) -> Netlist {
        let builder = Self::new(inputs);
        let wires: Vec<_> = (0..inputs).map(|index| builder.input(index)).collect();
        builder.finish(&outputs(&builder, &wires))
    }

    pub(super) fn new(inputs: usize) -> Self {
        Self { inputs, nodes: RefCell::default() }
    }

    pub fn constant(&self, bit: bool) -> Wire<'_> {
        self.wire(if bit { ONE } else { ZERO })
    }

    pub(super) fn input(&self, index: usize) -> Wire<'_> {
        self.wire(FIRST_INPUT + index as u32)
    }

    pub(super) fn wire(&self, id: u32) -> Wire<'_> {
        Wire { builder: self, id }
    }

    pub(super) fn gate_count(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub(super) fn finish(&self, outputs: &[Wire]) -> Netlist {
        Netlist { inputs: self.inputs, nodes: self.nodes.take(), outputs: outputs.iter().map(|wire| wire.id).collect() }
    }

    fn push(&self, node: Node) -> Wire<'_> {
        let wire = self.input(self.inputs + self.gate_count());
        self.nodes.borrow_mut().push(node);
        wire
    }
}

/// One bit of a circuit under construction.
#[derive(Clone, Copy)]
pub struct Wire<'a> {
    builder: &'a Builder,
    pub(super) id: u32,
}

impl BitXor for Wire<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        match (self.id, other.id) {
            (ZERO, _) => other,
            (_, ZERO) => self,
            (a, b) if a == b => self.builder.constant(false),
            (ONE, b) => self.builder.push(Node::Xor(b, ONE)),
            (a, b) => self.builder.push(Node::Xor(a, b)),
        }
    }
}

impl BitAnd for Wire<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        match (self.id, other.id) {
            (ZERO, _) | (_, ONE) => self,
            (_, ZERO) | (ONE, _) => other,
            (a, b) if a == b => self,
            (a, b) => self.builder.push(Node::And(a, b)),
        }
    }
}

impl BitOr for Wire<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self ^ other ^ (self & other)
    }
}

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ self.builder.constant(true)
    }
}
