// Inputs from flags and files, and outputs as text.
import { existsSync } from 'node:fs';
import { isRecord } from '../arguments.js';
import { invalidInput } from '../errors.js';
import type { Circuit, InputValue, OutputValue, ValueType } from '../index.js';
import { type Field, fieldsOf } from '../values/types.js';
import { readText, textOrFile } from './files.js';
import { printJson } from './terminal.js';

export interface ValueFlags {
  input?: string[];
  inputs?: string;
  hex?: boolean;
  json?: boolean;
}

/** The API checks the values themselves. */
export async function readInputs(circuit: Circuit, flags: ValueFlags): Promise<Record<string, InputValue>> {
  const entries = flags.inputs === undefined ? [] : await readInputsFile(flags.inputs);
  for (const assignment of flags.input ?? []) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name === undefined || text === undefined) throw invalidInput('Write each --input as name=value.');
    entries.push([name, await textOrFile(text)]);
  }
  const repeated = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (repeated) throw invalidInput(`The input “${repeated[0]}” is given twice.`);

  const typeOf = (name: string): ValueType | undefined => circuit.inputs.find((input) => input.name === name)?.type;
  return Object.fromEntries(entries.map(([name, value]) => [name, fromText(name, value, typeOf(name)) as InputValue]));
}

/** An array or a struct is JSON. An array of single values may also be a bare list, as in 1,2,3. */
function fromText(name: string, value: unknown, type: ValueType | undefined): unknown {
  if (typeof value !== 'string') return value;
  if (type?.kind === 'bool') return value === 'true' || value === 'false' ? value === 'true' : value;
  if (type?.kind !== 'array' && type?.kind !== 'struct') return value;
  if (type.kind === 'array' && !/^\s*[[{]/.test(value))
    return value
      .trim()
      .split(/\s*,\s*|\s+/)
      .map((item) => fromText(name, item, type.element));
  try {
    return JSON.parse(value);
  } catch {
    throw invalidInput(`The input “${name}” must be JSON for ${type.toString()}. Put large numbers in quotes.`);
  }
}

async function readInputsFile(path: string): Promise<[string, unknown][]> {
  // One letter too many, and the name is a secret value.
  if (/[={]/.test(path) && !existsSync(path))
    throw invalidInput(
      '--inputs takes the name of a JSON file, or - for stdin. For one value, use --input name=value.',
    );
  const text = await readText(path);
  try {
    const values: unknown = JSON.parse(text);
    if (isRecord(values)) return Object.entries(values);
  } catch (thrown) {
    // JSON.parse's own message quotes the text, which is secret.
    const position = / at position (\d+)[^"]*$/.exec(String(thrown))?.[1];
    const line = position ? `, on line ${text.slice(0, Number(position)).split('\n').length}` : '';
    const name = path === '-' ? 'stdin' : path;
    const rule = 'JSON has no comments, trailing commas, bare words or fences';
    throw invalidInput(
      text === '' ? `${name} is empty. Give it a JSON object.` : `${name} is not valid JSON${line}. ${rule}.`,
    );
  }
  throw invalidInput(`${path} must hold a JSON object, such as {"a": "123"}. Put large numbers in quotes.`);
}

type Printable = string | boolean | Printable[] | { [name: string]: Printable };

/** Integers become text, since JSON readers round large numbers. */
function printable(value: OutputValue, type: ValueType, hex: boolean): Printable {
  if (typeof value === 'boolean') return value;
  if (Array.isArray(value))
    return value.map((element) => printable(element, type.kind === 'array' ? type.element : type, hex));
  if (type.kind === 'struct') return printableValues(fieldsOf(type), value as Record<string, OutputValue>, hex);
  if (typeof value !== 'bigint') return Buffer.from(value as Uint8Array).toString('hex');
  if (!hex) return value.toString();
  return `${value < 0n ? '-' : ''}0x${(value < 0n ? -value : value).toString(16).padStart(Math.ceil(type.bits / 4), '0')}`;
}

/** Those of `fields` that have a value. */
export function printableValues(
  fields: readonly Field[],
  values: Record<string, OutputValue>,
  hex: boolean,
): Record<string, Printable> {
  const given = fields.filter(({ name }) => Object.hasOwn(values, name));
  return Object.fromEntries(given.map(({ name, type }) => [name, printable(values[name] as OutputValue, type, hex)]));
}

/** As `name=value` lines, or as JSON together with `more`. */
export function printOutputs(
  circuit: Circuit,
  values: Record<string, OutputValue>,
  flags: ValueFlags,
  more = {},
): void {
  const outputs = printableValues(circuit.outputs, values, flags.hex === true);
  if (flags.json) return printJson({ outputs, ...more });
  for (const [name, value] of Object.entries(outputs))
    console.log(`${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
}
