//! A loop too long for one block stays a loop. A small body is written out several times, so that gates of different
//! turns can share a level.

use super::function::Function;
use super::{BLOCK_GATES, Lowering, steps};
use crate::Result;
use crate::circuit::instruction::Instruction;
use crate::circuit::word::Span;
use crate::circuit::{Loop, Word};

pub(super) fn lower(lowering: &mut Lowering, body: &Function, repeat: &Loop, operand: &Word) -> Result<Word> {
    // A power of two, so that a turn's number is that within its bundle, below that of the bundle.
    let low_bits = (BLOCK_GATES / body.size).max(1).ilog2() as usize;
    let (bundle, high_bits) = (1 << low_bits, repeat.counter_bits() - low_bits);
    let (bundles, left_over) = (repeat.turns / bundle, repeat.turns % bundle);
    let element_bits = body.result.bits() - repeat.state_bits;

    let (first_state, mut rest) = operand.split_at(repeat.state_bits);
    let mut arrays = Vec::new();
    for &bits in &repeat.element_bits {
        let array;
        (array, rest) = rest.split_at(bits * repeat.turns);
        arrays.push((if let [span] = array.spans[..] { span } else { copy(lowering, array, 0) }, bits));
    }
    let state = copy(lowering, first_state, 0);
    let elements = lowering.value(bundles * bundle * element_bits);
    let run = |lowering: &mut Lowering, turns, parts: &[Word], high: &Word| {
        lowering.specialise(&Word::join([high].into_iter().chain(parts).chain([&rest])), &mut |gates, wires| {
            gates.turns(body, repeat, turns, &wires[..high_bits], &wires[high_bits..])
        })
    };

    let begin = lowering.draft.instructions.len();
    lowering.emit(Instruction::Loop { turns: bundles, end: 0 });
    let mut parts = vec![Word::from(state)];
    for &(array, bits) in &arrays {
        parts.push(copy(lowering, Span { len: bundle * bits, ..array }.into(), bundle * bits).into());
    }
    let counter = lowering.value(high_bits);
    lowering.emit(Instruction::Count { to: counter });
    let result = if body.size <= BLOCK_GATES {
        run(lowering, bundle, &parts, &counter.into())
    } else {
        steps::call(lowering, body, &Word::join(parts.iter().chain([&counter.into(), &rest])))?
    };
    let (next_state, from) = result.split_at(repeat.state_bits);
    let to = Span { len: from.bits(), ..elements };
    lowering.emit(Instruction::Copy { from, from_stride: 0, to, to_stride: to.len });
    // By way of another value, since the next state may be the last one in another order.
    let from = copy(lowering, next_state, 0).into();
    lowering.emit(Instruction::Copy { from, from_stride: 0, to: state, to_stride: 0 });
    lowering.draft.instructions[begin] = Instruction::Loop { turns: bundles, end: lowering.draft.instructions.len() };

    let mut last = Word::from(state);
    if left_over > 0 {
        let tails = arrays.iter().map(|&(array, bits)| Word::from(array).slice(bundles * bundle * bits..usize::MAX));
        let parts: Vec<_> = [last].into_iter().chain(tails).collect();
        last = run(lowering, left_over, &parts, &Word::constant((0..high_bits).map(|bit| bundles >> bit & 1 == 1)));
    }
    let (last_state, last_elements) = last.split_at(repeat.state_bits);
    Ok(Word::join([&last_state, &elements.into(), &last_elements]))
}

fn copy(lowering: &mut Lowering, from: Word, from_stride: usize) -> Span {
    let to = lowering.value(from.bits());
    lowering.emit(Instruction::Copy { from, from_stride, to, to_stride: 0 });
    to
}
