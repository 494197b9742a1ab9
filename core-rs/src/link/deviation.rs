//! The one hook through which a cheating party departs from its protocol.
//!
//! Without the `lab` feature there is no hook: [`Link::deviates`] is the constant `false`, and the compiler removes
//! every branch that asks it.

use super::Link;

/// A point at which a party can cheat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The bytes of a message that is about to be sent.
    Send(&'static str),
    /// Whether to garble this circuit with its outputs inverted.
    InvertOutputs { circuit: usize },
    /// Whether to use the opposite of this input bit in this circuit.
    FlipInput { circuit: usize, wire: usize },
    /// Whether to offer garbage for the value 1 of this wire in this circuit's oblivious transfer.
    SpoilLabel { circuit: usize, wire: usize },
    /// Whether to put a false share on this circuit's output wires.
    ForgeShares { circuit: usize },
    /// Whether to claim the opposite of this output bit.
    LieAboutOutput { wire: usize },
}

/// Sees each step and may change its bytes. A yes-or-no step has one byte, which is 0 for an honest party.
#[cfg(feature = "lab")]
pub type Hook = Box<dyn FnMut(Step, &mut Vec<u8>)>;

#[cfg(feature = "lab")]
impl Link {
    pub fn with_hook(self, hook: Hook) -> Self {
        self.hook.replace(Some(hook));
        self
    }

    pub fn deviates(&self, step: Step) -> bool {
        self.through_hook(step, &[0]) != [0]
    }

    pub(super) fn tampered(&self, name: &'static str, bytes: &[u8]) -> Vec<u8> {
        self.through_hook(Step::Send(name), bytes)
    }

    fn through_hook(&self, step: Step, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        if let Some(hook) = self.hook.borrow_mut().as_mut() {
            hook(step, &mut bytes);
        }
        bytes
    }
}

#[cfg(not(feature = "lab"))]
impl Link {
    #[inline(always)]
    pub fn deviates(&self, _: Step) -> bool {
        false
    }
}
