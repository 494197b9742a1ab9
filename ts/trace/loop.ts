// A loop whose body is traced once, however often it runs.
import { encodeFunction, unnamed } from './encode.js';
import { Scope, type Word, apply, bitsOf, join, slice } from './graph.js';
import { bitLength } from './words.js';

export interface Turn {
  state: Word;
  /** One from each array. */
  elements: Word[];
  index: Word;
}

export interface Outcome {
  state: Word;
  /** From the body, one; from the loop, all in a row. */
  elements: Word;
}

export function loop(turns: number, state: Word, arrays: Word[], body: (turn: Turn, scope: Scope) => Outcome): Outcome {
  const [scope, stateBits] = [new Scope(), bitsOf(state)];
  const elementBits = arrays.map((array) => bitsOf(array) / turns);
  const input = (bits: number): Word => (bits > 0 ? [scope.input(bits)] : []);
  const turn = { state: input(stateBits), elements: elementBits.map(input), index: input(bitLength(turns - 1)) };
  try {
    const next = body(turn, scope);
    const inputs = [turn.state, ...turn.elements, turn.index].map(unnamed);
    const { encoded, captured } = encodeFunction(scope, inputs, [next.state, next.elements].map(unnamed), true);
    const operation = { kind: 'repeat', callee: encoded, turns, stateBits, elementBits } as const;
    const result = apply(operation, join([state, ...arrays, captured]), stateBits + turns * bitsOf(next.elements));
    return { state: slice(result, 0, stateBits), elements: slice(result, stateBits) };
  } finally {
    scope.isOpen = false;
  }
}
