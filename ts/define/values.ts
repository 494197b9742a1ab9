// Between what users write, which is secrets, plain values, and objects and arrays of both, and typed words.
import { isBytes, isRecord } from '../arguments.js';
import { invalidCircuit } from '../errors.js';
import { type Word, join, slice } from '../trace/graph.js';
import { fromWires } from '../trace/words.js';
import { encodeValue, hasFieldsOf } from '../values/encode.js';
import {
  type ArrayType,
  type BoolType,
  type BytesType,
  type Fields,
  type InputValue,
  type IntegerType,
  type StructType,
  type ValueType,
  array,
  fieldsOf,
  requireType,
  struct,
} from '../values/types.js';
import { SecretArray } from './array.js';
import { Held, wordOf } from './held.js';
import { SecretBool, SecretBytes, SecretInteger } from './scalars.js';

/** A value of type `T` inside a circuit. A struct is a plain object of secrets. */
export type Secret<T extends ValueType> = ValueType extends T
  ? Typed
  : T extends BoolType
    ? SecretBool
    : T extends IntegerType
      ? SecretInteger
      : T extends BytesType
        ? SecretBytes
        : T extends ArrayType<infer Element>
          ? SecretArray<Element>
          : T extends StructType<infer F>
            ? Secrets<F>
            : never;

export type Secrets<F extends Fields> = { [Name in keyof F]: Secret<F[Name]> };

/** Anything whose type can be told by looking at it. */
export type Typed = Held | readonly Typed[] | { readonly [name: string]: Typed };

// The first test stops TypeScript from unfolding `Typed` for ever where it knows no more than that.
export type TypeOf<S> = [Typed] extends [S]
  ? ValueType
  : S extends Held<infer T>
    ? T
    : S extends readonly (infer Element)[]
      ? ArrayType<TypeOf<Element>>
      : StructType<{ -readonly [Name in keyof S]: TypeOf<S[Name]> }>;

/** Where the type `T` is known, plain values may stand for constants. */
export type Operand<T extends ValueType> =
  T extends ArrayType<infer Element>
    ? Held<T> | readonly Operand<Element>[]
    : T extends StructType<infer F>
      ? { readonly [Name in keyof F]: Operand<F[Name]> }
      : Held<T> | InputValue<T>;

export function wrap<T extends ValueType>(type: T, word: Word): Secret<T> {
  return wrapAny(type, word) as Secret<T>;
}

function wrapAny(type: ValueType, word: Word): Typed {
  switch (type.kind) {
    case 'bool':
      return new SecretBool(type, word);
    case 'uint':
    case 'int':
      return new SecretInteger(type, word);
    case 'bytes':
      return new SecretBytes(type, word);
    case 'array':
      return new SecretArray(type, word);
    case 'struct': {
      let start = 0;
      return Object.fromEntries(
        fieldsOf(type).map(({ name, type }) => [name, wrapAny(type, slice(word, start, (start += type.bits)))]),
      );
    }
  }
}

function describe(value: unknown): string {
  if (value === undefined)
    return 'undefined. Is a return missing, or is a secret array indexed with [i] in place of .at(i)?';
  if (value instanceof Promise)
    return 'a promise. A function that builds a circuit cannot be async: await what it needs beforehand.';
  return `a plain ${isBytes(value) ? 'Uint8Array' : value === null ? 'null' : typeof value}, which has no width. Give it one, as in constant(uint(32), 7).`;
}

/** `what` names the value in a message. */
export function typeOf(value: unknown, what: string): ValueType {
  if (value instanceof Held) return (value as Held).type;
  if (Array.isArray(value) && value.length > 0)
    return array(typeOf(value.find((element) => element instanceof Held) ?? value[0], `${what}[0]`), value.length);
  if (Array.isArray(value)) throw invalidCircuit(`${what} is an empty array, and an array needs an element.`);
  if (!isRecord(value) || isBytes(value) || value instanceof Promise)
    throw invalidCircuit(`${what} is ${describe(value)}`);
  return struct(
    Object.fromEntries(Object.entries(value).map(([name, field]) => [name, typeOf(field, `${what}.${name}`)])),
  );
}

export function toWord(type: ValueType, value: unknown, what: string): Word {
  if (value instanceof Held) {
    const [given, wanted] = [(value as Held).type.toString(), type.toString()];
    if (given === wanted) return wordOf(value as Held);
    const fix = value instanceof SecretArray ? '' : ` Convert one of them, as in .cast(${wanted}).`;
    throw invalidCircuit(`${what} is ${given}, where ${wanted} is needed.${fix}`);
  }
  if (type.kind === 'array' && Array.isArray(value) && value.length === type.length && value.some(isRecord)) {
    return join(Array.from(value, (element, index) => toWord(type.element, element, `${what}[${index}]`)));
  }
  if (type.kind === 'struct' && hasFieldsOf(type, value)) {
    return join(fieldsOf(type).map(({ name, type }) => toWord(type, value[name], `${what}.${name}`)));
  }
  if (value === undefined || value instanceof Promise) throw invalidCircuit(`${what} is ${describe(value)}`);
  const wires = new Uint8Array(type.bits);
  encodeValue(type, value, wires, (path, problem) => invalidCircuit(`${what}${path} ${problem}`));
  return fromWires(wires);
}

export function typed(value: unknown, what: string): { type: ValueType; word: Word } {
  const type = typeOf(value, what);
  return { type, word: toWord(type, value, what) };
}

/** A value that is fixed in the circuit. It serves in any number of circuits. */
export function constant<T extends ValueType>(type: T, value: InputValue<NoInfer<T>>): Secret<T> {
  return wrap(type, toWord(requireType(type, "A constant's type"), value, 'The constant'));
}
