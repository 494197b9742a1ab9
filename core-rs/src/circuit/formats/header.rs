//! Detects a file's format and reads what stands before its gates.

use super::text::{Line, Lines};
use crate::circuit::MAX_INPUT_BITS;
use crate::circuit::model::input_limit;
use crate::{Audience, Error, Result};

/// The most values that a header may list on each side.
const MAX_VALUES: u64 = 1 << 12;
/// Outputs can be inputs, so a short file can announce any number of them.
const MAX_OUTPUT_BITS: u64 = 1 << 25;

/// A wire's number, and the line that names it.
pub type ListedWire = (u64, usize);

/// Where a file's inputs and outputs are.
pub enum Layout {
    /// Bristol: the inputs are the first of this many wires, and the outputs the last.
    Ends { wires: u64, outputs_line: usize },
    /// SCAPI lists them.
    Listed { inputs: Vec<ListedWire>, outputs: Vec<ListedWire> },
}

pub struct Header {
    pub first_line: usize,
    pub gates: u64,
    pub inputs: Vec<usize>,
    pub outputs: Vec<(usize, Audience)>,
    pub layout: Layout,
    /// An old Bristol header that would also be a Bristol Fashion header without its last line.
    pub may_lack_output_line: bool,
}

impl Header {
    pub fn read(lines: &mut Lines) -> Result<Self> {
        let first = lines.expect("the number of gates")?;
        if first.words().count() == 1 { read_scapi(first, lines) } else { read_bristol(first, lines) }
    }

    pub fn input_bits(&self) -> usize {
        self.inputs.iter().sum()
    }

    pub fn output_bits(&self) -> usize {
        self.outputs.iter().map(|(bits, _)| bits).sum()
    }
}

fn read_bristol(first: Line, lines: &mut Lines) -> Result<Header> {
    let [gates, wires] = first.numbers("the numbers of gates and of wires")?;
    let second = lines.expect("the widths of the inputs")?;
    let is_fashion = lines.clone().next().is_some_and(|third| third.is_counted_list());
    let (inputs, outputs, outputs_line) = if is_fashion {
        let third = lines.expect("the widths of the outputs")?;
        (counted_widths(&second, "inputs")?, counted_widths(&third, "outputs")?, third)
    } else if second.is_counted_list() && second.words().count() != 3 {
        let third = lines.expect("the output line")?;
        return Err(third.error("the output line is missing: expected the number of outputs, then the width of each"));
    } else {
        let [alice, bob, output] = second.numbers("the widths of two inputs and one output")?;
        (vec![alice, bob], vec![output], second)
    };

    for (widths, line, what) in [(&inputs, second, "input"), (&outputs, outputs_line, "output")] {
        if total(widths) > wires {
            return Err(line.error(format!("{} {what} bits do not fit in {wires} wires", total(widths))));
        }
    }
    Ok(Header {
        first_line: first.number,
        gates,
        inputs: input_widths(&inputs)?,
        outputs: output_widths(&outputs, &outputs_line)?.map(|bits| (bits, Audience::Both)).collect(),
        layout: Layout::Ends { wires, outputs_line: outputs_line.number },
        may_lack_output_line: !is_fashion && second.is_counted_list(),
    })
}

fn counted_widths(line: &Line, what: &str) -> Result<Vec<u64>> {
    if line.words().count() as u64 > MAX_VALUES + 1 {
        return Err(value_limit());
    }
    let numbers: Vec<_> = line.words().map(|word| line.number_in(word, "a width")).collect::<Result<_>>()?;
    if !line.is_counted_list() {
        return Err(line.error(format!("it announces {} {what}, but gives {} widths", numbers[0], numbers.len() - 1)));
    }
    Ok(numbers[1..].to_vec())
}

/// After the number of parties, each has a line `party count` and its input wires. The outputs follow as one count
/// and its wires, or in later versions of SCAPI party by party like the inputs.
fn read_scapi(first: Line, lines: &mut Lines) -> Result<Header> {
    let [gates] = first.numbers("the number of gates")?;
    let [parties] = lines.expect("the number of parties")?.numbers("the number of parties of a SCAPI file")?;
    if parties > MAX_VALUES {
        return Err(value_limit());
    }
    let (mut input_wires, mut output_wires) = (Vec::new(), Vec::new());
    let inputs = read_parties(lines, parties, &mut input_wires)?;

    let outputs_line = lines.clone().expect("the number of outputs")?;
    let is_by_party = outputs_line.words().count() == 2;
    let outputs = if is_by_party {
        read_parties(lines, parties, &mut output_wires)?
    } else {
        let [count] = lines.expect("the number of outputs")?.numbers("the number of outputs")?;
        vec![read_wires(lines, count, &mut output_wires)?]
    };
    let audience = |index| match index {
        _ if !is_by_party => Audience::Both,
        0 => Audience::Alice,
        _ => Audience::Bob,
    };
    Ok(Header {
        first_line: first.number,
        gates,
        inputs: input_widths(&inputs)?,
        outputs: output_widths(&outputs, &outputs_line)?.zip((0..).map(audience)).collect(),
        layout: Layout::Listed { inputs: input_wires, outputs: output_wires },
        may_lack_output_line: false,
    })
}

fn read_parties(lines: &mut Lines, parties: u64, wires: &mut Vec<ListedWire>) -> Result<Vec<u64>> {
    let read_party = |expected| {
        let line = lines.expect("a party's wires")?;
        let [party, count] = line.numbers("a party's number and how many wires it has")?;
        if party != expected {
            return Err(line.error(format!("expected party {expected}, but found party {party}")));
        }
        read_wires(lines, count, wires)
    };
    (1..=parties).map(read_party).collect()
}

fn read_wires(lines: &mut Lines, count: u64, wires: &mut Vec<ListedWire>) -> Result<u64> {
    if count.saturating_add(wires.len() as u64) > 2 * MAX_INPUT_BITS as u64 {
        return Err(input_limit());
    }
    for _ in 0..count {
        let line = lines.expect("a wire's number")?;
        let [wire] = line.numbers("one wire's number")?;
        wires.push((wire, line.number));
    }
    Ok(count)
}

fn total(widths: &[u64]) -> u64 {
    widths.iter().fold(0, |sum, &width| sum.saturating_add(width))
}

/// Each party's own limit is checked once the inputs have their owners.
fn input_widths(widths: &[u64]) -> Result<Vec<usize>> {
    if total(widths) > 2 * MAX_INPUT_BITS as u64 {
        return Err(input_limit());
    }
    Ok(widths.iter().map(|&width| width as usize).collect())
}

fn output_widths(widths: &[u64], line: &Line) -> Result<impl Iterator<Item = usize>> {
    match total(widths) {
        0 => Err(line.error("the circuit has no output")),
        1..=MAX_OUTPUT_BITS => Ok(widths.iter().map(|&width| width as usize)),
        _ => Err(Error::LimitExceeded(format!("A circuit file is limited to 2^25 ({MAX_OUTPUT_BITS}) output bits."))),
    }
}

fn value_limit() -> Error {
    Error::LimitExceeded(format!("A circuit file is limited to {MAX_VALUES} input values and as many output values."))
}
