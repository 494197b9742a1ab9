// Values to wires, one byte a wire. A value that does not fit is refused, and no message repeats it.
import { hexToBytes } from '@noble/hashes/utils.js';
import { isBytes, isRecord } from '../arguments.js';
import { type CutChooseError, invalidInput } from '../errors.js';
import type { ArrayType, BytesType, IntegerType, ValueType } from './types.js';

export interface Field {
  readonly name: string;
  readonly type: ValueType;
}

export function totalBits(fields: readonly Field[]): number {
  return fields.reduce((sum, { type }) => sum + type.bits, 0);
}

/** `values` if it holds nothing but `fields`, which are the inputs of `owner`. */
export function requireKnownInputs(values: unknown, fields: readonly Field[], owner: string): Record<string, unknown> {
  const names = fields.map(({ name }) => name);
  const expected = `${owner} has ${names.length > 0 ? names.map((name) => `“${name}”`).join(', ') : 'no input'}`;
  if (values === undefined) return {};
  if (!isRecord(values)) throw invalidInput(`inputs must be an object with a value for each name: ${expected}.`);
  const stranger = Object.keys(values).find((name) => !names.includes(name));
  if (stranger !== undefined) throw invalidInput(`The input “${stranger}” does not belong here: ${expected}.`);
  return values;
}

/** The wires of `fields`, in order. */
export function encodeFields(fields: readonly Field[], values: Record<string, unknown>): Uint8Array {
  const wires = new Uint8Array(totalBits(fields));
  let start = 0;
  for (const { name, type } of fields) {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined)
      throw invalidInput(`The input “${name}” is missing. Give it a value of type ${type.toString()}.`);
    encode(type, value, name, wires.subarray(start, (start += type.bits)));
  }
  return wires;
}

function encode(type: ValueType, value: unknown, name: string, wires: Uint8Array): void {
  switch (type.kind) {
    case 'bool':
      if (typeof value !== 'boolean') throw misfit(name, type, 'it must be true or false');
      wires[0] = Number(value);
      return;
    case 'uint':
    case 'int':
      return writeBigEndian(integerBytes(type, value, name), wires);
    case 'bytes':
      return writeBigEndian(exactBytes(type, value, name), wires);
    case 'array':
      return encodeArray(type, value, name, wires);
  }
}

function misfit(name: string, type: ValueType, reason: string): CutChooseError {
  return invalidInput(`The input “${name}” does not fit ${type.toString()}: ${reason}.`);
}

function writeBigEndian(bytes: Uint8Array, wires: Uint8Array): void {
  for (let bit = 0; bit < wires.length; bit++)
    wires[bit] = ((bytes[bytes.length - 1 - (bit >> 3)] ?? 0) >> (bit & 7)) & 1;
}

function integerBytes(type: IntegerType, value: unknown, name: string): Uint8Array {
  const integer = toInteger(value);
  if (integer === undefined) {
    throw misfit(name, type, 'it must be a bigint, a whole number below 2^53, or decimal or 0x digits');
  }
  const unsigned = BigInt.asUintN(type.bits, integer);
  if ((type.kind === 'int' ? BigInt.asIntN(type.bits, integer) : unsigned) !== integer) {
    const power = type.kind === 'int' ? type.bits - 1 : type.bits;
    const [limit, most] = power <= 32 ? [2 ** power, 2 ** power - 1] : [`2^${power}`, `2^${power} - 1`];
    throw misfit(name, type, `it must be from ${type.kind === 'int' ? `-${limit}` : 0} to ${most}`);
  }
  return hexToBytes(unsigned.toString(16).padStart(2 * Math.ceil(type.bits / 8), '0'));
}

function toInteger(value: unknown): bigint | undefined {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : undefined;
  const [, sign, digits] = (typeof value === 'string' && /^([+-]?)(0x[\da-f]+|\d+)$/i.exec(value.trim())) || [];
  if (digits === undefined) return undefined;
  return sign === '-' ? -BigInt(digits) : BigInt(digits);
}

function exactBytes(type: BytesType, value: unknown, name: string): Uint8Array {
  const bytes = typeof value === 'string' ? fromHex(value) : value;
  if (!isBytes(bytes)) throw misfit(name, type, 'it must be a Uint8Array, or hex with two digits for each byte');
  if (bytes.length !== type.length) {
    throw misfit(
      name,
      type,
      `it must have ${type.length} bytes (${2 * type.length} hex digits), and has ${bytes.length}`,
    );
  }
  return bytes;
}

function fromHex(text: string): Uint8Array | undefined {
  const groups = text.split(/\s+/).map((group) => group.replace(/^0x/i, ''));
  // An odd group, as in “1 2”, could mean one byte or two.
  const isHex = groups.every((group) => group.length % 2 === 0 && !/[^\da-f]/i.test(group));
  return isHex ? hexToBytes(groups.join('')) : undefined;
}

function encodeArray(type: ArrayType, value: unknown, name: string, wires: Uint8Array): void {
  const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
  const elements = isList ? (value as ArrayLike<unknown>) : undefined;
  if (elements?.length !== type.length) throw misfit(name, type, `it must be an array of ${type.length} elements`);
  const { bits } = type.element;
  for (let index = 0; index < type.length; index++) {
    encode(type.element, elements[index], `${name}[${index}]`, wires.subarray(index * bits, (index + 1) * bits));
  }
}
