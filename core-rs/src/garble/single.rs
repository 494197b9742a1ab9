//! Streams one garbled circuit. The gates of a level fill the lanes of the bitsliced AES.

use super::Blueprint;
use super::half_gates::{self, Chunk, GateHash, tweaks};
use crate::circuit::{Schedule, Walk};
use crate::link::{Link, cost};
use crate::primitives::bytes::as_pairs;
use crate::primitives::{Block, Domain, LANES, Secret, Sliced};
use crate::{PerParty, Result};

const MESSAGE: &str = "garbled tables";

/// Garbles and sends a circuit, and gives the label for 0 of each output wire.
pub async fn send(link: &Link, schedule: &Schedule, blueprint: &Blueprint) -> Result<Secret<Vec<Block>>> {
    let delta = blueprint.delta;
    let mut walk = Secret::new(Walk::new(schedule, [Block::ZERO, delta], blueprint.inputs.as_slices()));
    for chunk in Chunk::all(schedule) {
        let mut tables = Vec::with_capacity(chunk.bytes());
        let both_values = |[a, b]: [Block; 2]| [a, a ^ delta, b, b ^ delta];
        run_chunk(&mut walk, &blueprint.domain, &chunk, both_values, |operands, [a0, a1, b0, b1]| {
            let (output, table) = half_gates::garble(operands, delta, [[a0, a1], [b0, b1]]);
            tables.extend_from_slice(table.map(Block::to_bytes).as_flattened());
            output
        });
        link.send(MESSAGE, &tables).await?;
        link.worked(cost::gates(chunk.gates())).await;
    }
    Ok(blueprint.outputs(walk.finish().into_iter()))
}

/// Receives and evaluates a circuit, and gives the label of each output wire.
pub async fn evaluate(
    link: &Link,
    schedule: &Schedule,
    domain: &Domain,
    inputs: PerParty<&[Block]>,
) -> Result<Vec<Block>> {
    let mut walk = Secret::new(Walk::new(schedule, [Block::ZERO; 2], inputs));
    for chunk in Chunk::all(schedule) {
        let message = link.receive(MESSAGE, chunk.bytes()).await?;
        let (tables, mut next) = (as_pairs::<16>(message.bytes()), 0);
        run_chunk(
            &mut walk,
            domain,
            &chunk,
            |operands| operands,
            |operands, hashes| {
                next += 1;
                half_gates::evaluate(operands, tables[next - 1].map(Block::from_bytes), hashes)
            },
        );
        link.worked(cost::gates(chunk.gates())).await;
    }
    Ok(walk.finish())
}

/// For each gate, hashes the `N` blocks that `to_hash` makes of its tweaked operands, and sets its output with `and`.
#[inline(always)]
fn run_chunk<const N: usize>(
    walk: &mut Walk<Block>,
    domain: &Domain,
    chunk: &Chunk,
    to_hash: impl Fn([Block; 2]) -> [Block; N],
    mut and: impl FnMut([Block; 2], [Block; N]) -> Block,
) {
    let hash = GateHash::new(&[*domain; LANES], chunk);
    let mut number = chunk.0.start;
    while number < chunk.0.end {
        let Some((level, slots)) = walk.next_ands((chunk.0.end - number) as usize) else { return };
        for gates in level.chunks(LANES / N) {
            let mut lanes = [Block::ZERO; LANES];
            for (gate, lanes) in gates.iter().zip(lanes.as_chunks_mut().0) {
                let ([a, b], [left, right]) = (gate.operands(slots), tweaks(number));
                *lanes = to_hash([a ^ left, b ^ right]);
                number += 1;
            }
            let hashes = hash.hash(Sliced::from_lanes(lanes)).to_lanes();
            for (gate, hashes) in gates.iter().zip(hashes.as_chunks().0) {
                slots[gate.output as usize] = and(gate.operands(slots), *hashes);
            }
        }
    }
}
