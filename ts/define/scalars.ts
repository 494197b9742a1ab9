// Secret bools, integers and bytes. They refer to each other and share a base, which must be loaded before them.
import { requireInteger } from '../arguments.js';
import { invalidCircuit } from '../errors.js';
import { type Word, join, slice } from '../trace/graph.js';
import * as words from '../trace/words.js';
import { encodeValue } from '../values/encode.js';
import {
  type BoolType,
  type BytesType,
  type InputValue,
  type IntegerType,
  type ValueType,
  array,
  bool,
  bytes,
  requireType,
  uint,
} from '../values/types.js';
import type { SecretArray } from './array.js';
import { Held, expectRead, wordOf } from './held.js';
import { type Operand, type Secret, type TypeOf, type Typed, toWord, typeOf, wrap } from './values.js';

abstract class Scalar<T extends BoolType | IntegerType | BytesType> extends Held<T> {
  and(other: Operand<T>): this {
    return combine(this, 'and', other, words.and);
  }

  or(other: Operand<T>): this {
    return combine(this, 'or', other, words.or);
  }

  xor(other: Operand<T>): this {
    return combine(this, 'xor', other, words.xor);
  }

  not(): this {
    return like(this, words.not(wordOf(this)));
  }

  eq(other: Operand<T>): SecretBool {
    return compare(this, 'eq', other, words.equal);
  }

  ne(other: Operand<T>): SecretBool {
    return compare(this, 'ne', other, (a, b) => words.not(words.equal(a, b)));
  }

  /** As in C: a narrower type keeps the low bits, a wider one the value, and `bool` whether it is not zero. Bytes count as a big-endian number. */
  cast<To extends BoolType | IntegerType | BytesType>(type: To): Secret<To> {
    const { kind } = requireType(type, 'The argument of cast');
    if (kind === 'array' || kind === 'struct')
      throw invalidCircuit('cast gives a bool, an integer or bytes. For an array use split.');
    const word = wordOf(this);
    return expectRead(
      wrap(
        type,
        kind === 'bool' ? words.not(words.isZero(word)) : words.resize(word, type.bits, this.type.kind === 'int'),
      ),
    );
  }
}

/** A secret truth value. JavaScript cannot branch on it: use `select`. */
export class SecretBool extends Scalar<BoolType> {
  /** `yes` if this is true, and `no` otherwise. Both are computed. One of them may be a plain value. */
  select<S extends Typed>(yes: S, no: Operand<TypeOf<S>>): NoInfer<Secret<TypeOf<S>>>;
  select<S extends Typed>(yes: Operand<TypeOf<S>>, no: S): NoInfer<Secret<TypeOf<S>>>;
  select(yes: unknown, no: unknown): unknown {
    const [first, second] = ['The first argument of select', 'The second argument of select'];
    const type = isTyped(yes) ? typeOf(yes, first) : typeOf(no, second);
    return wrap(type, words.select(wordOf(this), toWord(type, yes, first), toWord(type, no, second)));
  }
}

function isTyped(value: unknown): boolean {
  return value instanceof Held || (typeof value === 'object' && value !== null && Object.values(value).every(isTyped));
}

const MAX_INDEX_BITS = 8;

type Other = Operand<IntegerType>;
type Amount = SecretInteger | number;

/** A secret `uint` or `int`. Both operands have one type, and so has the result, which wraps around as in C. */
export class SecretInteger extends Scalar<IntegerType> {
  add(other: Other): this {
    return combine(this, 'add', other, words.add);
  }

  sub(other: Other): this {
    return combine(this, 'sub', other, words.subtract);
  }

  mul(other: Other): this {
    return combine(this, 'mul', other, words.multiply);
  }

  /** Rounds toward zero. A division by zero gives all ones, which for an `int` is −1. */
  div(other: Other): this {
    return combine(this, 'div', other, (a, b) => words.divide(a, b, this.#isSigned).quotient);
  }

  /** The remainder of `div`, with the sign of this. A division by zero leaves this. */
  mod(other: Other): this {
    return combine(this, 'mod', other, (a, b) => words.divide(a, b, this.#isSigned).remainder);
  }

  neg(): this {
    return like(this, words.subtract(words.zeros(this.type.bits), wordOf(this)));
  }

  abs(): this {
    return this.#isSigned ? like(this, words.negateIf(words.topBit(wordOf(this)), wordOf(this))) : this;
  }

  gt(other: Other): SecretBool {
    return compare(this, 'gt', other, (a, b) => this.#greater(a, b));
  }

  lt(other: Other): SecretBool {
    return compare(this, 'lt', other, (a, b) => this.#greater(b, a));
  }

  ge(other: Other): SecretBool {
    return compare(this, 'ge', other, (a, b) => words.not(this.#greater(b, a)));
  }

  le(other: Other): SecretBool {
    return compare(this, 'le', other, (a, b) => words.not(this.#greater(a, b)));
  }

  min(other: Other): this {
    return combine(this, 'min', other, (a, b) => words.select(this.#greater(a, b), b, a));
  }

  max(other: Other): this {
    return combine(this, 'max', other, (a, b) => words.select(this.#greater(a, b), a, b));
  }

  shl(amount: Amount): this {
    return this.#move('shl', words.shiftLeft, amount);
  }

  /** An `int` keeps its sign. */
  shr(amount: Amount): this {
    return this.#move('shr', this.#isSigned ? words.shiftRightSigned : words.shiftRight, amount);
  }

  rotl(amount: Amount): this {
    return this.#move('rotl', words.rotateLeft, amount);
  }

  rotr(amount: Amount): this {
    return this.#move('rotr', words.rotateRight, amount);
  }

  /** Bit 0 is the lowest. */
  bit(index: number): SecretBool {
    return expectRead(
      wrap(bool, words.bitAt(wordOf(this), requireInteger(index, 'The index of a bit', 0, this.type.bits - 1))),
    );
  }

  /** The bits from `from` up to, but not including, `to`, as a `uint`. */
  slice(from: number, to = this.type.bits): SecretInteger {
    requireRange(from, to, this.type.bits);
    return wrap(uint(to - from), slice(wordOf(this), from, to));
  }

  /** Its bits in pieces of one type, the lowest first. `join` undoes it. */
  split<Piece extends BoolType | IntegerType>(type: Piece): SecretArray<Piece> {
    const count = this.type.bits / requireType(type, 'The argument of split').bits;
    if (!Number.isInteger(count))
      throw invalidCircuit(
        `${this.type.toString()} is no whole number of ${type.toString()}. Cast it to a width that is.`,
      );
    return wrap(array(type, count), wordOf(this));
  }

  /** How many bits are set, as the narrowest `uint` that can hold the width. */
  popcount(): SecretInteger {
    return wrap(uint(words.bitLength(this.type.bits)), words.countOnes(wordOf(this)));
  }

  /**
   * The entry at this index in a public table, which has one of `type` for each value of this `uint` of up to eight
   * bits. Under `tinytables` it is one gate for each eight bits of an entry.
   */
  lookup<T extends ValueType>(type: T, table: ArrayLike<InputValue<NoInfer<T>>>): Secret<T> {
    if (this.#isSigned || this.type.bits > MAX_INDEX_BITS)
      throw invalidCircuit(
        `lookup needs a uint of at most ${MAX_INDEX_BITS} bits, and this is ${this.type.toString()}. Cast it, or use at.`,
      );
    const entries = array(requireType(type, 'The first argument of lookup'), 2 ** this.type.bits);
    const wires = new Uint8Array(entries.bits);
    encodeValue(entries, table, wires, (path, problem) => invalidCircuit(`The table of lookup${path} ${problem}`));
    return expectRead(wrap(type, words.lookUp(wordOf(this), wires)));
  }

  get #isSigned(): boolean {
    return this.type.kind === 'int';
  }

  #greater(a: Word, b: Word): Word {
    return words.greater(a, b, this.#isSigned);
  }

  #move(method: string, move: words.Move, amount: Amount): this {
    if (!(amount instanceof SecretInteger))
      return like(this, move(wordOf(this), BigInt(requireInteger(amount, `The amount of ${method}`, 0))));
    if (amount.#isSigned)
      throw invalidCircuit(
        `The amount of ${method} must be unsigned. Convert it, as in .cast(uint(${amount.type.bits})).`,
      );
    return like(this, words.moveBy(move, wordOf(this), wordOf(amount)));
  }
}

export function requireRange(from: number, to: number, length: number): void {
  if (Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from < to && to <= length) return;
  throw invalidCircuit(`This slice needs public whole numbers with 0 ≤ from < to ≤ ${length}.`);
}

/** Secret bytes. As a number they are big-endian, so the first byte is on the last wires. */
export class SecretBytes extends Scalar<BytesType> {
  get length(): number {
    return this.type.length;
  }

  slice(from: number, to = this.length): SecretBytes {
    requireRange(from, to, this.length);
    return wrap(bytes(to - from), slice(wordOf(this), 8 * (this.length - to), 8 * (this.length - from)));
  }

  concat(...others: SecretBytes[]): SecretBytes {
    if (!others.every((other) => other instanceof SecretBytes))
      throw invalidCircuit('concat joins bytes to bytes. Make them with .cast(bytes(n)) or constant(bytes(n), …).');
    const all = [this, ...others];
    return wrap(bytes(all.reduce((sum, { length }) => sum + length, 0)), join(all.map(wordOf).reverse()));
  }

  /** In order, as big-endian numbers of one type, by default `uint(8)`. `toBytes` undoes it. */
  toArray(type: IntegerType = uint(8)): SecretArray<IntegerType> {
    return this.cast(uint(this.type.bits)).split(type).reverse();
  }
}

type Binary = (a: Word, b: Word) => Word;

/** A value of the same type. */
function like<S extends Held>(secret: S, word: Word): S {
  return expectRead(wrap(secret.type, word) as Held as S);
}

function combine<S extends Held>(secret: S, method: string, other: unknown, operation: Binary): S {
  return like(secret, operation(wordOf(secret), toWord(secret.type, other, `The argument of ${method}`)));
}

function compare(secret: Held, method: string, other: unknown, operation: Binary): SecretBool {
  return expectRead(wrap(bool, operation(wordOf(secret), toWord(secret.type, other, `The argument of ${method}`))));
}
