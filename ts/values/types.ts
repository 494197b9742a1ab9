// The types of a circuit's inputs and outputs.
import { requireInteger } from '../arguments.js';
import { CutChooseError, invalidInput } from '../errors.js';

interface Sized {
  readonly bits: number;
  /** The type as it is written in code, such as `uint(32)`. */
  toString(): string;
}

export interface BoolType extends Sized {
  readonly kind: 'bool';
}

export interface IntegerType extends Sized {
  readonly kind: 'uint' | 'int';
}

export interface BytesType extends Sized {
  readonly kind: 'bytes';
  readonly length: number;
}

export interface ArrayType<Element extends ValueType = ValueType> extends Sized {
  readonly kind: 'array';
  readonly element: Element;
  readonly length: number;
}

export type ValueType = BoolType | IntegerType | BytesType | ArrayType;

type AnyInput = boolean | bigint | number | string | Uint8Array | readonly AnyInput[];
type AnyOutput = boolean | bigint | Uint8Array | AnyOutput[];

/** What may be given for a value of type `T`. */
export type InputValue<T extends ValueType = ValueType> = ValueType extends T
  ? AnyInput
  : T extends ArrayType<infer Element>
    ? readonly InputValue<Element>[]
    : {
        bool: boolean;
        uint: bigint | number | string;
        int: bigint | number | string;
        bytes: Uint8Array | string;
        array: never;
      }[T['kind']];

/** What a value of type `T` comes out as. */
export type OutputValue<T extends ValueType = ValueType> = ValueType extends T
  ? AnyOutput
  : T extends ArrayType<infer Element>
    ? OutputValue<Element>[]
    : { bool: boolean; uint: bigint; int: bigint; bytes: Uint8Array; array: never }[T['kind']];

/** The widest value, which is the widest output of a circuit file. */
const MAX_BITS = 2 ** 25;
const made = new WeakSet<object>();

function define<T extends ValueType>(name: string, fields: Omit<T, 'toString'>): T {
  requireWidth(fields.bits);
  const type = Object.freeze(Object.defineProperty(fields, 'toString', { value: () => name }));
  made.add(type);
  return type as unknown as T;
}

export function requireWidth(bits: number): number {
  if (bits <= MAX_BITS) return bits;
  throw new CutChooseError('LIMIT_EXCEEDED', "A value is limited to 2^25 bits, and a party's input to 2^24.");
}

export function requireType(value: unknown, name: string): ValueType {
  if (typeof value === 'object' && value !== null && made.has(value)) return value as ValueType;
  throw invalidInput(`${name} must be a type made by this package, such as bool, uint(32) or bytes(16).`);
}

/** One bit: `true` or `false`. */
export const bool: BoolType = define<BoolType>('bool', { kind: 'bool', bits: 1 });

/** An unsigned integer. */
export function uint(bits: number): IntegerType {
  return define<IntegerType>(`uint(${bits})`, { kind: 'uint', bits: requireInteger(bits, 'The width of a uint', 1) });
}

/** A signed integer, in two's complement. */
export function int(bits: number): IntegerType {
  return define<IntegerType>(`int(${bits})`, { kind: 'int', bits: requireInteger(bits, 'The width of an int', 1) });
}

/** Exactly `length` bytes. */
export function bytes(length: number): BytesType {
  const bits = 8 * requireInteger(length, 'The length of bytes', 1);
  return define<BytesType>(`bytes(${length})`, { kind: 'bytes', bits, length });
}

/** Exactly `length` values of one type. */
export function array<Element extends ValueType>(element: Element, length: number): ArrayType<Element> {
  const bits = requireType(element, "An array's element").bits * requireInteger(length, 'The length of an array', 1);
  return define<ArrayType<Element>>(`array(${element.toString()}, ${length})`, {
    kind: 'array',
    bits,
    element,
    length,
  });
}
