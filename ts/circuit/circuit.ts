import { bytesToHex } from '@noble/hashes/utils.js';
import { requireOneOf, requireOptions } from '../arguments.js';
import type { CircuitDescription } from '../core/messages.js';
import { askCore } from '../core/pool.js';
import { invalidInput, limitExceeded } from '../errors.js';
import { type Audience, type Owner, type Party, includes } from '../parties.js';
import { fromCoreType } from '../values/core-types.js';
import { decodeFields } from '../values/decode.js';
import { encodeFields, requireKnownInputs } from '../values/encode.js';
import type { OutputValue, ValueType } from '../values/types.js';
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

type Values = Record<string, OutputValue>;

/** The steps that each party takes by itself, before and after a circuit that does the rest. */
interface Adapter {
  inputs: Omit<CircuitInput, 'bits'>[];
  outputs: Omit<CircuitOutput, 'bits'>[];
  /** Each takes some parties' values, and gives those of the same parties. */
  toInputs(values: Values): Record<string, unknown>;
  fromOutputs(values: Values): Values;
}

const adapters = new WeakMap<object, Adapter & { inner: Circuit }>();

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

/** `whose` names the input in the message. */
export function requireInputRoom(bits: number, whose: string): void {
  if (bits > 2 ** 24)
    throw limitExceeded(`A party's input is limited to 2^24 bits, and ${whose} has more. Split the computation.`);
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

/** The wires of the inputs that are `owner`'s. */
export function encodeInputs(circuit: Circuit, owner: Owner, values: Record<string, unknown>): Uint8Array {
  const [fields, adapter] = [ownedBy(circuit, owner), adapters.get(circuit)];
  const wires = encodeFields(fields, values);
  if (!adapter) return wires;
  const checked = decodeFields(fields, wires);
  wires.fill(0);
  return encodeInputs(adapter.inner, owner, adapter.toInputs(checked));
}

/** From the wires of the outputs that `party` learns, or of all. */
export function decodeOutputs(circuit: Circuit, wires: Uint8Array, party?: Party, reveal: Audience = 'both'): Values {
  const adapter = adapters.get(circuit);
  if (adapter) return adapter.fromOutputs(decodeOutputs(adapter.inner, wires, party, reveal));
  return decodeFields(party ? outputsOf(circuit, party, reveal) : circuit.outputs, wires);
}

/** For a use that needs all of a circuit as gates. */
export function requireOnlyGates(circuit: Circuit, use: string): void {
  if (adapters.has(circuit))
    throw invalidInput(
      `${use} cannot take this circuit, since each party does a part of it by itself, such as sorting.`,
    );
}

/** `inner` behind another interface. */
export function adapt<I extends InputShape, O extends OutputShape>(inner: object, adapter: Adapter): Circuit<I, O> {
  const { circuit, encoded } = requireCircuit(inner);
  const outer = assemble<I, O>(encoded, circuit.id, adapter, circuit.stats);
  adapters.set(outer, { ...adapter, inner: circuit });
  return outer;
}

export function createCircuit<I extends InputShape, O extends OutputShape>(
  description: CircuitDescription,
): Circuit<I, O> {
  const { encoded, id, inputs, outputs, stats } = description;
  const ports = {
    inputs: inputs.map(({ name, from, type }) => ({
      name,
      party: from === 'both' ? ('public' as const) : from,
      type: fromCoreType(type),
    })),
    outputs: outputs.map(({ name, to, type }) => ({ name, to, type: fromCoreType(type) })),
  };
  return assemble(encoded, bytesToHex(Uint8Array.from(id)), ports, stats);
}

export function assemble<I extends InputShape, O extends OutputShape>(
  encoded: Uint8Array,
  id: string,
  { inputs, outputs }: Pick<Adapter, 'inputs' | 'outputs'>,
  stats: CircuitStats,
): Circuit<I, O> {
  const sized = <T extends { type: ValueType }>(port: T): Readonly<T & { bits: number }> =>
    Object.freeze({ ...port, bits: port.type.bits });
  const circuit: Circuit = Object.freeze<Circuit>({
    id,
    inputs: Object.freeze(inputs.map(sized)),
    outputs: Object.freeze(outputs.map(sized)),
    stats: Object.freeze(stats),

    async evaluate(given) {
      const values = requireKnownInputs(given, circuit.inputs, 'the circuit');
      const wiresOf = (owner: Owner): Uint8Array => encodeInputs(circuit, owner, values);
      const wires = { alice: wiresOf('alice'), bob: wiresOf('bob'), public: wiresOf('public') };
      return decodeOutputs(circuit, await askCore('evaluate', { circuit: encoded, ...wires }));
    },

    async toBristol(options = {}) {
      const { format = 'fashion' } = requireOptions(options, 'toBristol', ['format']);
      requireOnlyGates(circuit, 'toBristol');
      return askCore('toBristol', { circuit: encoded, dialect: requireOneOf(format, 'format', ['fashion', 'old']) });
    },
  });
  encodings.set(circuit, encoded);
  return circuit as unknown as Circuit<I, O>;
}
