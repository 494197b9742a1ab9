// The circuits that the benchmark measures, each with its right answer. Unless the circuit is a file or a module, that answer comes
// from outside this package.
import { requireInteger } from '../../arguments.js';
import { type Circuit, type OutputValue, type Party, parseCircuit } from '../../index.js';
import { builtInCalled, loadCircuit } from '../load-circuit.js';
import { ORACLES, type Values } from './oracles.js';

export interface Loaded {
  circuit: Circuit;
  oracle: (inputs: Values) => Values | Promise<Values>;
}

const MAX_DOT_BITS = 2 ** 16;

/**
 * The inner product modulo 2 of Alice's bits and Bob's, the shorter repeated. It has one AND for each bit of the longer
 * and one bit of output, so nearly all that a run costs is the cost of its inputs.
 */
async function dotProduct(aliceBits: number, bobBits: number): Promise<Loaded> {
  const [inputs, terms] = [aliceBits + bobBits, Math.max(aliceBits, bobBits)];
  const each = <T>(valueOf: (term: number) => T): T[] => Array.from({ length: terms }, (_, term) => valueOf(term));
  const ands = each((term) => `2 1 ${term % aliceBits} ${aliceBits + (term % bobBits)} ${inputs + term} AND`);
  const sumUpTo = (term: number): number => (term === 0 ? inputs : inputs + terms + term - 1);
  const xors = each((term) => `2 1 ${sumUpTo(term - 1)} ${inputs + term} ${sumUpTo(term)} XOR`).slice(1);
  const header = [`${2 * terms - 1} ${sumUpTo(terms - 1) + 1}`, `2 ${aliceBits} ${bobBits}`, '1 1'];

  const bit = (value: OutputValue | undefined, index: number): bigint => ((value as bigint) >> BigInt(index)) & 1n;
  return {
    circuit: await parseCircuit([...header, ...ands, ...xors].join('\n')),
    oracle: ({ in0, in1 }) => ({
      out0: each((term) => bit(in0, term % aliceBits) & bit(in1, term % bobBits)).reduce((sum, term) => sum ^ term),
    }),
  };
}

/** What `parseCircuit` needs to give the same function again. */
export async function asFile(
  circuit: Circuit,
  format: 'old' | 'fashion',
): Promise<[string, Parameters<typeof parseCircuit>[1]]> {
  const inputs = circuit.inputs.map(({ name, party, type }) => ({ name, party: party as Party, type }));
  const outputs = circuit.outputs.map(({ name, to, type }) => ({ name, to, type }));
  return [await circuit.toBristol({ format }), { inputs, outputs }];
}

async function throughFile({ circuit, oracle }: Loaded): Promise<Loaded> {
  return { circuit: await parseCircuit(...(await asFile(circuit, 'old'))), oracle };
}

/** A circuit as any command names it, `dot:ALICExBOB`, or either after `bristol:`. */
export async function loadSubject(spec: string): Promise<Loaded> {
  if (spec.startsWith('bristol:')) return throughFile(await loadSubject(spec.slice('bristol:'.length)));
  if (spec.startsWith('dot:')) {
    const widths = /^dot:(\d+)x(\d+)$/.exec(spec);
    const width = (side: number): number =>
      requireInteger(Number(widths?.[side]), 'Each width in dot:BITSxBITS', 1, MAX_DOT_BITS);
    return dotProduct(width(1), width(2));
  }
  const [circuit, builtIn] = [await loadCircuit(spec), builtInCalled(spec)];
  return {
    circuit,
    oracle: builtIn ? (ORACLES[builtIn.name] as Loaded['oracle']) : (inputs) => circuit.evaluate(inputs),
  };
}
