import { requireInteger } from '../arguments.js';
import { invalidCircuit } from '../errors.js';
import * as arrays from '../trace/arrays.js';
import { type Word, chunks, join, scopeOf, slice } from '../trace/graph.js';
import { sort } from '../trace/networks.js';
import { bitLength, resize } from '../trace/words.js';
import { type ArrayType, type IntegerType, type ValueType, array, bool, bytes, uint } from '../values/types.js';
import { Held, expectRead, refuseBranchOnSecret, wordOf } from './held.js';
import { type SecretBool, type SecretBytes, SecretInteger, requireRange } from './scalars.js';
import { type Sequence, requireFunction, sequence, zip } from './loops.js';
import { type Operand, type Secret, type TypeOf, type Typed, toWord, typed, wrap } from './values.js';

/** So many elements of a long array are reduced side by side. */
const LANES = 256;

type Integers = Held<ArrayType<IntegerType>>;

/** A secret array. Its length is public. */
export class SecretArray<E extends ValueType> extends Held<ArrayType<E>> {
  readonly #sequence = sequence<Secret<E>>([this], ([element]) => element);
  readonly map: Sequence<Secret<E>>['map'] = (body) => this.#sequence.map(body);
  readonly fold: Sequence<Secret<E>>['fold'] = (initial, body) => this.#sequence.fold(initial, body);
  readonly scan: Sequence<Secret<E>>['scan'] = (initial, body) => this.#sequence.scan(initial, body);
  #elements: Word[] | undefined;

  get length(): number {
    return this.type.length;
  }

  /** @internal */
  constructor(type: ArrayType<E>, word: Word) {
    super(type, word);
    // So that `array[0] = x` fails, and does not pass for a change.
    Object.freeze(this);
  }

  *[Symbol.iterator](): Iterator<Secret<E>> {
    for (let index = 0; index < this.length; index++) yield this.#at(index);
  }

  /** A secret index costs an AND gate for each bit of the array, and past either end gives zeros. */
  at(index: SecretInteger | number): Secret<E> {
    return expectRead(this.#at(index));
  }

  #at(index: SecretInteger | number): Secret<E> {
    const { element } = this.type;
    if (index instanceof SecretInteger)
      return wrap(element, arrays.read(wordOf(this), this.length, this.#unsigned(index)));
    const place = this.#place(index);
    // An array that was joined from many parts would be searched from its start each time.
    const word = wordOf(this).length > 16 ? (this.#elements ??= chunks(wordOf(this), element.bits))[place] : undefined;
    return wrap(element, word ?? this.#part(place, place + 1));
  }

  /** A copy with one element replaced. A secret index past either end changes nothing. */
  with(index: SecretInteger | number, element: Operand<E>): SecretArray<E> {
    const word = toWord(this.type.element, element, 'The element given to with');
    if (index instanceof SecretInteger)
      return this.#of(arrays.write(wordOf(this), this.length, this.#unsigned(index), word));
    const place = this.#place(index);
    return this.#of(join([this.#part(0, place), word, this.#part(place + 1, this.length)]));
  }

  slice(from: number, to = this.length): SecretArray<E> {
    requireRange(from, to, this.length);
    return this.#of(this.#part(from, to), to - from);
  }

  concat(...others: (Held<ArrayType<E>> | readonly Operand<E>[])[]): SecretArray<E> {
    let length = this.length;
    const words = others.map((other) => {
      if (!(other instanceof SecretArray || Array.isArray(other)))
        throw invalidCircuit('concat takes arrays. Put a single element in brackets.');
      const more = (other as { length: number }).length;
      length += more;
      return more === 0 ? [] : toWord(array(this.type.element, more), other, 'The argument of concat');
    });
    return this.#of(join([wordOf(this), ...words]), length);
  }

  reverse(): SecretArray<E> {
    return this.#of(join(chunks(wordOf(this), this.type.element.bits).reverse()));
  }

  /** Arrays of `size` elements each. */
  chunks(size: number): SecretArray<ArrayType<E>> {
    const count = this.length / requireInteger(size, 'The size of a chunk', 1);
    if (!Number.isInteger(count))
      throw invalidCircuit(
        `${this.length} elements make no whole number of chunks of ${size}. Use slice or concat first.`,
      );
    return new SecretArray(array(array(this.type.element, size), count), wordOf(this));
  }

  /** Combines all elements in a tree, so `combine` must not care for their order or grouping. */
  reduce(combine: (a: Secret<E>, b: Secret<E>) => Operand<E>, ...more: never[]): Secret<E> {
    requireFunction(combine, 'The argument of reduce');
    if (more.length > 0) throw invalidCircuit('reduce takes no initial value. Use fold(initial, body).');
    const {
      length,
      type: { element },
    } = this;
    if (length === 1) return this.#at(0);
    type Row = SecretArray<IntegerType>;
    // The elements' type makes no difference here, and TypeScript cannot follow it through the loops.
    const one = (a: Typed, b: Typed): SecretInteger => {
      const word = toWord(element, combine(a as Secret<E>, b as Secret<E>), 'What the body of reduce gives');
      refuseBranchOnSecret(scopeOf(typed(a, 'An element').word), combine);
      return wrap(element, word) as SecretInteger;
    };
    const rows = (a: Row, b: Row): Row => zip(a, b).map(([a, b]) => one(a, b));
    const width = Math.min(LANES, length >> 1);
    const whole = length - (length % width);
    const all = this as unknown as Row;
    const reduced = all.slice(width, whole).chunks(width).fold(all.slice(0, width), rows);
    return ((whole < length ? reduced.concat(all.slice(whole)) : reduced) as unknown as this).reduce(combine);
  }

  /** It wraps around, so cast the elements first if the sum needs more bits. */
  sum(this: Integers): SecretInteger {
    return ofIntegers(this, 'sum').reduce((a, b) => a.add(b));
  }

  min(this: Integers): SecretInteger {
    return ofIntegers(this, 'min').reduce((a, b) => a.min(b));
  }

  max(this: Integers): SecretInteger {
    return ofIntegers(this, 'max').reduce((a, b) => a.max(b));
  }

  /** Integers in rising order, or anything by `isBefore`. Elements that tie may come in any order. */
  sort(isBefore?: (a: Secret<E>, b: Secret<E>) => SecretBool): SecretArray<E> {
    if (isBefore === undefined) ofIntegers(this, 'sort without an argument');
    else requireFunction(isBefore, 'The argument of sort');
    const compare = (...pair: Word[]): Word => {
      const [a, b] = pair.map((word) => wrap(this.type.element, word)) as [Secret<E>, Secret<E>];
      const verdict = isBefore ? isBefore(a, b) : (a as SecretInteger).lt(b as SecretInteger);
      if (verdict instanceof SecretInteger)
        throw invalidCircuit('The argument of sort must give a secret bool, as (a, b) => a.lt(b) does.');
      const word = toWord(bool, verdict, 'What the argument of sort gives');
      if (isBefore) refuseBranchOnSecret(scopeOf(pair.flat()), isBefore);
      return word;
    };
    return this.#of(sort(wordOf(this), this.length, compare));
  }

  /** All its bits as one `uint`, with element 0 the lowest. */
  join(): SecretInteger {
    return wrap(uint(this.type.bits), wordOf(this));
  }

  /** The elements in order, each big-endian. */
  toBytes(): SecretBytes {
    if (this.type.element.bits % 8 !== 0)
      throw invalidCircuit('toBytes needs elements of whole bytes. Cast them first.');
    return this.reverse()
      .join()
      .cast(bytes(this.type.bits / 8));
  }

  #of(word: Word, length = this.length): SecretArray<E> {
    return new SecretArray(array(this.type.element, length), word);
  }

  #part(from: number, to: number): Word {
    return slice(wordOf(this), from * this.type.element.bits, to * this.type.element.bits);
  }

  /** As in JavaScript, −1 is the last. */
  #place(index: number): number {
    return (
      (requireInteger(index, 'A public index into this array', -this.length, this.length - 1) + this.length) %
      this.length
    );
  }

  /** A negative index becomes one past the end. */
  #unsigned(index: SecretInteger): Word {
    const { bits, kind } = index.type;
    return kind === 'int' ? resize(wordOf(index), Math.max(bits, bitLength(this.length) + 1), true) : wordOf(index);
  }
}

function ofIntegers(list: Held<ArrayType>, method: string): SecretArray<IntegerType> {
  if (['uint', 'int'].includes(list.type.element.kind)) return list as SecretArray<IntegerType>;
  throw invalidCircuit(
    `${method} needs integers, and this is ${list.type.toString()}. Use map to make them, or give a function to sort or reduce.`,
  );
}

/** A secret array of a list of secrets. */
export function arrayOf<S extends Typed>(elements: readonly S[]): NoInfer<SecretArray<TypeOf<S>>> {
  if (!Array.isArray(elements)) throw invalidCircuit('arrayOf takes a JavaScript array of secrets.');
  const { type, word } = typed(elements, 'The argument of arrayOf');
  return new SecretArray(type as ArrayType<TypeOf<S>>, word);
}
