// What all secret values have in common: a type, wires, and no value that JavaScript could read.
import { invalidCircuit } from '../errors.js';
import { type Scope, type Word, scopeOf } from '../trace/graph.js';
import type { ValueType } from '../values/types.js';

const words = new WeakMap<object, Word>();

export abstract class Held<T extends ValueType = ValueType> {
  readonly type: T;
  /** Keeps a plain object with a `type` from passing for a secret. */
  declare private readonly brand: never;

  /** @internal */
  constructor(type: T, word: Word) {
    this.type = type;
    words.set(this, word);
  }

  [Symbol.toPrimitive](): never {
    throw invalidCircuit(
      `A secret ${this.type.toString()} is used as a JavaScript number or string, but it has no value until the circuit runs. Write a.add(b) for a + b, a.lt(b) for a < b, arrayOf(list).at(a) for list[a], and condition.select(x, y) for a branch.`,
    );
  }
}

export function wordOf(secret: Held): Word {
  const word = words.get(secret) ?? [];
  if (secret.type.kind === 'bool') scopeOf(word)?.unread.delete(secret);
  return word;
}

/** Notes a value if it is a condition, which is there to be read. */
export function expectRead<T>(value: T): T {
  if (value instanceof Held && (value as Held).type.kind === 'bool') scopeOf(words.get(value) ?? [])?.unread.add(value);
  return value;
}

/**
 * JavaScript takes every object for true and tells nobody, so `if (a.lt(b))` would silently build the wrong circuit.
 * What gives it away is a condition that nothing has read, in a function whose text has a branch.
 */
export function refuseBranchOnSecret(scope: Scope | undefined, traced: (...values: never[]) => unknown): void {
  if (!scope?.unread.size || !/\bif\b|\?(?![.?])|&&|\|\||!(?!=)/.test(traced.toString())) return;
  throw invalidCircuit(
    'A secret bool is never used. JavaScript cannot branch on one: write condition.select(x, y) for `if` and `?:`, and .and(), .or() and .not() for &&, || and !. If it is not needed, remove it.',
  );
}
