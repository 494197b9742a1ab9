// A circuit as the command line names it: a built-in, such as `add:32`, or a file.
import { existsSync } from 'node:fs';
import { invalidInput } from '../errors.js';
import { type BitOrder, type Circuit, circuits, parseCircuit } from '../index.js';
import { readBytes } from './files.js';
import { CIRCUIT_HELP } from './flags.js';

export interface BuiltIn {
  name: keyof typeof circuits;
  bits: number;
}

export function builtInCalled(spec: string): BuiltIn | undefined {
  const [, name = '', bits] = /^(\w+)(?::(\d+))?$/.exec(spec) ?? [];
  if (!Object.hasOwn(circuits, name)) return undefined;
  const takesWidth = circuits[name as BuiltIn['name']].length > 0;
  if (takesWidth !== (bits !== undefined))
    throw invalidInput(takesWidth ? `Give ${name} a width, as in ${name}:32.` : `${name} takes no width.`);
  return { name: name as BuiltIn['name'], bits: Number(bits) };
}

export async function loadCircuit(spec: string, bitOrder?: BitOrder): Promise<Circuit> {
  const builtIn = builtInCalled(spec);
  if (builtIn && bitOrder) throw invalidInput('--bit-order is for circuit files. A built-in knows its own.');
  if (builtIn) return circuits[builtIn.name](builtIn.bits);
  if (spec !== '-' && !existsSync(spec))
    throw invalidInput(`There is no file or built-in called “${spec}”. Give ${CIRCUIT_HELP}.`);

  const file = await readBytes(spec);
  const circuit = await parseCircuit(file);
  if (bitOrder !== 'msb-first') return circuit;
  return parseCircuit(file, {
    inputs: circuit.inputs.map(() => ({ bitOrder })),
    outputs: circuit.outputs.map(() => ({ bitOrder })),
  });
}
