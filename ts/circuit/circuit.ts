import { bytesToHex } from '@noble/hashes/utils.js';
import { requireOneOf, requireOptions } from '../arguments.js';
import type { CircuitDescription } from '../core/messages.js';
import { askCore } from '../core/pool.js';
import { invalidInput } from '../errors.js';
import { type Audience, type Owner, type Party, includes } from '../parties.js';
import { fromCoreType } from '../values/core-types.js';
import { decodeFields } from '../values/decode.js';
import { encodeFields, requireKnownInputs } from '../values/encode.js';
import type { ValueType } from '../values/types.js';
import type { AllInputs, AllOutputs, InputShape, OutputShape } from './shapes.js';

export interface CircuitInput {
  readonly name: string;
  readonly party: Owner;
  readonly bits: number;
  readonly type: ValueType;
}

export interface CircuitOutput {
  readonly name: string;
  readonly to: Audience;
  readonly bits: number;
  readonly type: ValueType;
}

export interface CircuitStats {
  /** XOR, NOT and AND gates together. */
  readonly gates: number;
  /** These are what a run pays for. */
  readonly andGates: number;
  /** The most AND gates on any path from an input to an output; past 2^25 gates or 2^22 wires, an upper bound. */
  readonly andDepth: number;
}

/** A function of the two parties' inputs. It is immutable, and serves any number of runs. */
export interface Circuit<I extends InputShape = InputShape, O extends OutputShape = OutputShape> {
  /** A hash of the interface and the operations. Two parties can run together exactly when theirs are equal. */
  readonly id: string;
  readonly inputs: readonly CircuitInput[];
  readonly outputs: readonly CircuitOutput[];
  readonly stats: CircuitStats;
  /** Computes in the clear, from both parties' inputs. */
  evaluate(inputs: AllInputs<I>): Promise<AllOutputs<O>>;
  /** The text of a Bristol Fashion file, or of an old Bristol file. */
  toBristol(options?: { format?: 'fashion' | 'old' }): Promise<string>;
  /** Carries the types for inference, and is absent at run time. */
  readonly '~shape'?: { inputs: I; outputs: O };
}

/** A circuit is plain bytes, so any worker can take it and nothing has to be freed. */
const encodings = new WeakMap<object, Uint8Array>();

export function isCircuit(value: unknown): value is Circuit {
  return encodings.has(value as object);
}

export function requireCircuit(value: unknown): { circuit: Circuit; encoded: Uint8Array } {
  const encoded = typeof value === 'object' && value !== null ? encodings.get(value) : undefined;
  if (encoded) return { circuit: value as Circuit, encoded };
  const hint =
    value instanceof Promise
      ? 'It is still a promise: await it.'
      : 'Get one from `circuits`, `defineCircuit` or `parseCircuit`.';
  throw invalidInput(`circuit must be a circuit. ${hint}`);
}

export function ownedBy(circuit: Circuit, owner: Owner): CircuitInput[] {
  return circuit.inputs.filter((input) => input.party === owner);
}

/** The inputs that `party` gives: its own and the public ones. */
export function inputsOf(circuit: Circuit, party: Party): CircuitInput[] {
  return circuit.inputs.filter((input) => input.party === party || input.party === 'public');
}

/** The outputs that `party` learns in a run that reveals to `reveal`. */
export function outputsOf(circuit: Circuit, party: Party, reveal: Audience): CircuitOutput[] {
  return circuit.outputs.filter(({ to }) => includes(to, party) && includes(reveal, party));
}

export function createCircuit<I extends InputShape, O extends OutputShape>(
  description: CircuitDescription,
): Circuit<I, O> {
  const { encoded, id, inputs, outputs, stats } = description;
  const typed = <T extends { type: CircuitDescription['inputs'][number]['type'] }>(
    value: T,
  ): Readonly<Omit<T, 'type'> & { bits: number; type: ValueType }> => {
    const type = fromCoreType(value.type);
    return Object.freeze({ ...value, bits: type.bits, type });
  };
  const circuit: Circuit = Object.freeze<Circuit>({
    id: bytesToHex(Uint8Array.from(id)),
    inputs: Object.freeze(
      inputs.map(({ name, from, type }) => typed({ name, party: from === 'both' ? ('public' as const) : from, type })),
    ),
    outputs: Object.freeze(outputs.map(typed)),
    stats: Object.freeze(stats),

    async evaluate(given) {
      const values = requireKnownInputs(given, circuit.inputs, 'the circuit');
      const wiresOf = (owner: Owner): Uint8Array => encodeFields(ownedBy(circuit, owner), values);
      const wires = { alice: wiresOf('alice'), bob: wiresOf('bob'), public: wiresOf('public') };
      return decodeFields(circuit.outputs, await askCore('evaluate', { circuit: encoded, ...wires }));
    },

    async toBristol(options = {}) {
      const { format = 'fashion' } = requireOptions(options, 'toBristol', ['format']);
      return askCore('toBristol', { circuit: encoded, dialect: requireOneOf(format, 'format', ['fashion', 'old']) });
    },
  });
  encodings.set(circuit, encoded);
  return circuit as unknown as Circuit<I, O>;
}
