// A circuit that grows for ever. Nothing tells it from a large one until it reaches the limit.
import { defineCircuit, uint } from 'cutchoose';
import { printRefusals } from './refusals.mjs';

function compute({ a, b }) {
  for (;;) a = a.mul(b).xor(b);
}

await printRefusals([
  ['an endless function', () => defineCircuit({ inputs: { alice: { a: uint(32) }, bob: { b: uint(32) } }, compute })],
]);
