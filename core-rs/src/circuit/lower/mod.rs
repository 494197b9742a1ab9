//! Lowers a circuit's operations to calls of gate blocks.
//!
//! Both parties must lower alike, so any change to the gates made here needs a new wire version.

mod aes;
mod arithmetic;
mod blocks;
pub(super) mod field;
mod function;
mod gates;
mod loops;
mod steps;
mod wide;

use arithmetic::Goal;
use blocks::Lowering;
use function::Function;

use super::word::Span;
use super::{Circuit, Schedule};
use crate::{Audience, Result};

/// About the most gates in a block. Larger ones save a few more gates, and take longer to make.
const BLOCK_GATES: u64 = 1 << 17;

impl Circuit {
    /// With the fewest AND gates. Each party's input wires are its inputs in the interface's order, and likewise the
    /// output wires.
    pub fn lower(&self) -> Result<Schedule> {
        self.lower_for(Goal::Size)
    }

    /// For a protocol in which a level of AND gates takes a round, which costs as much as `gates_per_round` of them.
    pub fn lower_for_rounds(&self, gates_per_round: u64) -> Result<Schedule> {
        let cost = |schedule: &Schedule| schedule.and_gates() + gates_per_round * schedule.and_level_count();
        let small = self.lower()?;
        Ok(self.lower_for(Goal::Depth).ok().filter(|shallow| cost(shallow) < cost(&small)).unwrap_or(small))
    }

    fn lower_for(&self, goal: Goal) -> Result<Schedule> {
        let mut lowering = Lowering::new(goal);
        let mut unread =
            [Audience::Alice, Audience::Bob, Audience::Both].map(|from| (from, lowering.value(self.bits_from(from))));
        let outputs = steps::lower(&mut lowering, &Function::new(self), true, &mut |input| {
            let rest = &mut unread[unread.iter().position(|(from, _)| *from == input.from).unwrap_or(0)].1;
            let span = Span { len: input.value_type.bits(), ..*rest };
            rest.start += span.len;
            span.into()
        })?;
        Schedule::new(lowering.draft, self.public.as_deref().unwrap_or_default(), outputs)
    }
}
