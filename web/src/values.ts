// A value as a visitor types it. Whatever the format, it is a big-endian number of the input's width, and never cut.
import type { InputValue, ValueType } from 'cutchoose';

export type Format = 'hex' | 'number' | 'text';

export type Reading = { number: bigint; note: string } | { problem: string };

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

function hexOf(number: bigint, type: ValueType): string {
  return number.toString(16).padStart(type.kind === 'bytes' ? type.bits / 4 : 0, '0');
}

export function toInput(number: bigint, type: ValueType): InputValue {
  return type.kind === 'bytes' ? hexOf(number, type) : number;
}

export function readValue(text: string, format: Format, type: ValueType): Reading {
  if (text === '' || (format !== 'text' && text.trim() === '')) return { problem: 'Enter a value.' };
  const reading = { hex: readHex, number: readNumber, text: readText }[format](text, type);
  if ('problem' in reading || reading.number >> BigInt(type.bits) === 0n) return reading;
  const most = type.bits <= 64 ? ((1n << BigInt(type.bits)) - 1n).toLocaleString('en') : `2^${type.bits} − 1`;
  return { problem: `That is too large. ${type.bits} bits hold at most ${most}.` };
}

function readHex(text: string, type: ValueType): Reading {
  const digits = text.replace(/\b0x|\s/gi, '');
  if (!/^[\da-f]+$/i.test(digits)) return { problem: 'Hex has only the digits 0 to 9 and a to f.' };
  if (type.kind === 'bytes' && digits.length !== type.bits / 4)
    return { problem: `This takes ${type.bits / 4} hex digits, and you have ${digits.length}.` };
  return { number: BigInt(`0x${digits}`), note: '' };
}

function readNumber(text: string): Reading {
  // Separators count only between groups of three, so that a decimal such as 1,5 is not read as 15.
  if (!/^(\d+|\d{1,3}([\s,_]\d{3})+)$/.test(text.trim())) return { problem: 'Enter a whole number, 0 or more.' };
  return { number: BigInt(text.replace(/\D/g, '')), note: '' };
}

function readText(text: string, type: ValueType): Reading {
  const [bytes, room] = [new TextEncoder().encode(text), Math.floor(type.bits / 8)];
  if (bytes.length > room) return { problem: `This holds ${room} bytes, and your text has ${bytes.length}.` };
  const note = bytes.length < room ? `Filled up to ${room} bytes with zeros.` : '';
  return { number: BigInt(`0x${toHex(bytes).padEnd(2 * room, '0')}`), note };
}

/** The same value in another format, or nothing if it is not text. */
export function writeValue(number: bigint, format: Format, type: ValueType): string {
  if (format !== 'text') return format === 'hex' ? hexOf(number, type) : number.toString();
  const pairs =
    number
      .toString(16)
      .padStart(type.bits / 4, '0')
      .replace(/(00)+$/, '')
      .match(/../g) ?? [];
  const text = new TextDecoder().decode(Uint8Array.from(pairs, (pair) => parseInt(pair, 16)));
  return /[\p{Cc}\ufffd]/u.test(text) ? '' : text;
}
