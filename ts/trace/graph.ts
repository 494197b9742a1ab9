// A circuit while it is being written: a graph of operations on words. Slicing and joining words costs no gates.
import { invalidCircuit, limitExceeded } from '../errors.js';
import type { Sharing } from '../sharings.js';
import { requireWidth } from '../values/types.js';

/** Consecutive bits of one node's result. */
export interface Span {
  readonly node: Node;
  readonly start: number;
  readonly length: number;
}

/** A string of wires, lowest bit first. */
export type Word = readonly Span[];

/** As in `core-rs/src/circuit/operation.rs`. */
export type Operation =
  | { kind: 'xor' | 'and' | 'mask' | 'select' | 'add' | 'subtract' | 'multiply' | 'wrappingMultiply' | 'divide' }
  | { kind: 'greaterThan' | 'equal' | 'countOnes' }
  | { kind: 'constant'; wires: Uint8Array }
  | { kind: 'lookup'; entryBits: number; wires: Uint8Array }
  | { kind: 'call'; callee: Uint8Array }
  | { kind: 'repeat'; callee: Uint8Array; turns: number; stateBits: number; elementBits: number[] };

export interface Node {
  /** An input has none. */
  readonly operation: Operation | undefined;
  readonly operand: Word;
  readonly bits: number;
  /** The innermost of its operands'. So what does not depend on a loop's turn is computed once, outside it. */
  readonly scope: Scope | undefined;
  readonly order: number;
  readonly pin?: Sharing;
}

/** Each node counts for two and each span for one. This many take some hundred megabytes. */
const MAX_SIZE = 2 ** 22;

const MAX_ARITHMETIC_BITS = 64;

let nextOrder = 0;
let currentPin: Sharing | undefined;

/** Pins every operation that `body` makes. */
export function pinned<T>(sharing: Sharing, body: () => T): T {
  const outer = currentPin;
  currentPin = sharing;
  try {
    return body();
  } finally {
    currentPin = outer;
  }
}

function pinFor({ kind }: Operation, operand: Word): Sharing | undefined {
  if (kind === 'constant') return undefined;
  if (currentPin !== 'arithmetic' || kind === 'call' || kind === 'repeat') return currentPin;
  if (['add', 'subtract', 'wrappingMultiply'].includes(kind) && bitsOf(operand) <= 2 * MAX_ARITHMETIC_BITS)
    return currentPin;
  throw invalidCircuit(
    `The arithmetic sharing has only add, sub, neg and mul, on up to ${MAX_ARITHMETIC_BITS} bits. Move anything else out of withSharing('arithmetic', …).`,
  );
}

/** One call of a function that is being traced: a whole circuit, or the body of a loop. */
export class Scope {
  readonly order = nextOrder++;
  isOpen = true;
  size = 0;
  /** The conditions that nothing has read yet. */
  readonly unread = new Set<object>();

  input(bits: number): Span {
    return {
      node: { operation: undefined, operand: [], bits, scope: this, order: nextOrder++ },
      start: 0,
      length: bits,
    };
  }
}

export function scopeOf(word: Word): Scope | undefined {
  let innermost: Scope | undefined;
  for (const {
    node: { scope },
  } of word) {
    if (scope?.isOpen === false) throw strayValue();
    if (scope && scope.order > (innermost?.order ?? -1)) innermost = scope;
  }
  return innermost;
}

export function strayValue(): Error {
  return invalidCircuit(
    'A secret value is used outside the function in which it was made. Return it from there, as part of the state if that is the body of a fold or repeat.',
  );
}

export function apply(operation: Operation, operand: Word, bits: number): Word {
  // The core counts bits in 32, and slices that overlap could add up to more.
  if (bitsOf(operand) >= 2 ** 31)
    throw limitExceeded('The values that one loop or call reads are limited to 2^31 bits in all.');
  const scope = scopeOf(operand);
  if (scope && (scope.size += 2 + operand.length) > MAX_SIZE) {
    throw limitExceeded(
      'A circuit is limited to about a million operations as it is written down. Use fold, map or repeat, whose body counts once.',
    );
  }
  return [
    {
      node: {
        operation,
        operand,
        bits: requireWidth(bits),
        scope,
        order: nextOrder++,
        pin: pinFor(operation, operand),
      },
      start: 0,
      length: bits,
    },
  ];
}

export function bitsOf(word: Word): number {
  return word.reduce((sum, { length }) => sum + length, 0);
}

export function join(words: readonly Word[]): Word {
  const spans: Span[] = [];
  for (const word of words) {
    for (const span of word) {
      const last = spans.at(-1);
      if (last?.node !== span.node || last.start + last.length !== span.start) spans.push(span);
      else spans[spans.length - 1] = { ...last, length: last.length + span.length };
    }
  }
  return spans;
}

export function slice(word: Word, from: number, to = Infinity): Word {
  const spans: Span[] = [];
  let offset = 0;
  for (const { node, start, length } of word) {
    if (offset >= to) break;
    const [first, end] = [Math.max(from, offset), Math.min(to, offset + length)];
    if (first < end) spans.push({ node, start: start + first - offset, length: end - first });
    offset += length;
  }
  return spans;
}

/** Pieces of `size` bits, lowest first. */
export function chunks(word: Word, size: number): Word[] {
  const pieces: Span[][] = [];
  let done = 0;
  for (const span of word) {
    for (let start = span.start, end = start + span.length; start < end;) {
      const length = Math.min(end - start, size - (done % size));
      (pieces[Math.floor(done / size)] ??= []).push({ node: span.node, start, length });
      start += length;
      done += length;
    }
  }
  return pieces;
}
