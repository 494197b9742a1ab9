// Writes a traced function as the core's `Circuit`, in postcard's format. Only what a result needs is written, and an
// operation that is repeated is written once.
import { bytesToHex, concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { limitExceeded } from '../errors.js';
import type { Audience, Owner } from '../parties.js';
import { SHARINGS } from '../sharings.js';
import { type CoreType, toCoreType } from '../values/core-types.js';
import type { ValueType } from '../values/types.js';
import { type Node, type Operation, type Scope, type Span, type Word, bitsOf, scopeOf } from './graph.js';

/** An input or an output, with who gives or learns it. */
export interface Port {
  name: string;
  parties: Audience;
  type: CoreType;
  word: Word;
}

/** The numbers of the core's variants. */
const OPERATIONS: Record<Operation['kind'], number> = {
  xor: 1,
  add: 2,
  multiply: 3,
  greaterThan: 4,
  mask: 7,
  and: 8,
  select: 9,
  subtract: 10,
  wrappingMultiply: 11,
  divide: 12,
  equal: 13,
  countOnes: 14,
  constant: 15,
  call: 16,
  repeat: 17,
  lookup: 18,
};
const PINNED = 19;
const AUDIENCES: Record<Audience, number> = { both: 0, alice: 1, bob: 2 };
const [INPUT, APPLY] = [0, 1];

const MAX_NESTING = 64;
const MAX_BYTES = 2 ** 28;
/** How deeply the calls and loops of an encoded circuit nest, if it has any. */
const nestings = new WeakMap<Uint8Array, number>();

/** A number is a varint, and bytes stand for themselves. */
type Part = number | Uint8Array;

export function inputPort(name: string, owner: Owner, type: ValueType, word: Word): Port {
  return { name, parties: owner === 'public' ? 'both' : owner, type: toCoreType(type), word };
}

export function unnamed(word: Word): Port {
  return { name: '', parties: 'both', type: { uint: bitsOf(word) }, word };
}

/**
 * If the function `isBody`, what it reads from outside its scope becomes further inputs, which are `captured`. Otherwise
 * nothing may come from another scope.
 */
export function encodeFunction(
  scope: Scope,
  inputs: Port[],
  outputs: Port[],
  isBody: boolean,
): { encoded: Uint8Array; captured: Word } {
  const [steps, callees, captured] = [[] as Part[][], [] as Uint8Array[], [] as Span[]];
  const values = new Map<Node, number>(inputs.flatMap(({ word }, index) => word.map(({ node }) => [node, index + 1])));
  inputs.forEach(() => steps.push([INPUT]));
  const isOwn = (node: Node): boolean => node.scope === scope || (!isBody && !node.scope);

  const digestOf = memo(
    (bytes: Uint8Array) => bytesToHex(sha256(bytes)),
    (bytes) => bytes,
  );
  const calleeNumber = memo((callee: Uint8Array) => callees.push(callee) - 1, digestOf);
  const addStep = memo(
    (parts: Part[]) => steps.push(parts),
    (parts) =>
      parts
        .map((part) => (typeof part === 'number' ? part : part.length > 64 ? digestOf(part) : bytesToHex(part)))
        .join(),
  );
  const capture = memo(
    (span: Span) => (captured.push(span), steps.push([INPUT])),
    ({ node, start, length }) => `${node.order} ${start} ${length}`,
  );
  const wordParts = (word: Word): Part[] => [
    word.length,
    ...word.flatMap((span) =>
      isOwn(span.node) ? [values.get(span.node) ?? 0, span.start, span.length] : [capture(span), 0, span.length],
    ),
  ];

  for (const node of inOrder(
    outputs.flatMap(({ word }) => word),
    isOwn,
  )) {
    const pin = node.pin ? [PINNED, SHARINGS.indexOf(node.pin)] : [];
    if (node.operation)
      values.set(
        node,
        addStep([APPLY, ...pin, ...operationParts(node.operation, calleeNumber), ...wordParts(node.operand)]),
      );
  }
  const results = outputs.map(({ word }) => wordParts(word));
  scopeOf(captured);

  const allInputs = [...inputs, ...captured.map((span) => unnamed([span]))];
  const lists = [allInputs.map(portParts), outputs.map(portParts), callees.map((callee) => [callee]), steps, results];
  const encoded = toBytes(lists.flatMap((list) => [[list.length], ...list]));
  const nesting = 1 + callees.reduce((most, callee) => Math.max(most, nestings.get(callee) ?? 0), 0);
  if (nesting > MAX_NESTING) throw limitExceeded(`Calls and loops nest at most ${MAX_NESTING} deep.`);
  nestings.set(encoded, nesting);
  return { encoded, captured };
}

function memo<T, R>(compute: (argument: T) => R, keyOf: (argument: T) => unknown): (argument: T) => R {
  const known = new Map<unknown, R>();
  return (argument) => {
    const key = keyOf(argument);
    if (!known.has(key)) known.set(key, compute(argument));
    return known.get(key) as R;
  };
}

/**
 * The nodes that `result` needs, as the program made them. Constants come just before their first use, wherever they
 * were made, so that the id does not depend on that.
 */
function inOrder(result: Word, isOwn: (node: Node) => boolean): Node[] {
  const needed = result.map(({ node }) => node);
  const scoped = [...afterOperands(needed, isOwn)].filter(({ scope }) => scope).sort((a, b) => a.order - b.order);
  return [...afterOperands([...scoped, ...needed], isOwn)];
}

/** Without recursion, since a chain of operations may be a million long. */
function afterOperands(nodes: Node[], isOwn: (node: Node) => boolean): Set<Node> {
  const [done, opened, stack] = [new Set<Node>(), new Set<Node>(), [...nodes].reverse()];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!isOwn(node) || done.has(node)) continue;
    if (opened.delete(node)) done.add(node);
    else {
      opened.add(node);
      stack.push(node);
      for (const span of node.operand) stack.push(span.node);
    }
  }
  return done;
}

function operationParts(operation: Operation, numberOf: (callee: Uint8Array) => number): Part[] {
  const variant = OPERATIONS[operation.kind];
  if (operation.kind === 'call') return [variant, numberOf(operation.callee)];
  if (operation.kind === 'repeat') {
    const { callee, turns, stateBits, elementBits } = operation;
    return [variant, numberOf(callee), turns, stateBits, elementBits.length, ...elementBits];
  }
  if (operation.kind !== 'constant' && operation.kind !== 'lookup') return [variant];
  const packed = new Uint8Array(Math.ceil(operation.wires.length / 8));
  operation.wires.forEach((bit, index) => (packed[index >> 3] = (packed[index >> 3] ?? 0) | (bit << (index & 7))));
  return [variant, operation.kind === 'lookup' ? operation.entryBits : operation.wires.length, packed.length, packed];
}

function portParts({ name, parties, type }: Port): Part[] {
  return [...textParts(name), AUDIENCES[parties], ...typeParts(type)];
}

function textParts(text: string): Part[] {
  const bytes = utf8ToBytes(text);
  return [bytes.length, bytes];
}

function typeParts(type: CoreType): Part[] {
  if (type === 'bool') return [0];
  if ('uint' in type) return [1, type.uint];
  if ('int' in type) return [2, type.int];
  if ('bytes' in type) return [3, type.bytes];
  if ('array' in type) return [4, ...typeParts(type.array[0]), type.array[1]];
  return [5, type.struct.length, ...type.struct.flatMap(([name, field]) => [...textParts(name), ...typeParts(field)])];
}

function toBytes(lists: Part[][]): Uint8Array {
  let [bytes, length] = [new Uint8Array(256), 0];
  for (const list of lists) {
    for (let part of list) {
      const needed = length + (typeof part === 'number' ? 8 : part.length);
      if (needed > MAX_BYTES) throw limitExceeded('A circuit, with those that it calls, is limited to 256 MiB.');
      if (needed > bytes.length) bytes = concatBytes(bytes, new Uint8Array(needed));
      if (typeof part === 'number') {
        for (; part >= 128; part = Math.floor(part / 128)) bytes[length++] = 128 + (part % 128);
        bytes[length++] = part;
      } else {
        bytes.set(part, length);
        length += part.length;
      }
    }
  }
  return bytes.slice(0, length);
}
