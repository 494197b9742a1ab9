// Circuits from functions over secret values, and circuits as such functions.
import { isRecord, requireOneOf, requireOptions } from '../arguments.js';
import { type Circuit, createCircuit, requireCircuit, requireInputRoom, requireOnlyGates } from '../circuit/circuit.js';
import type { InputShape, OutputShape } from '../circuit/shapes.js';
import { askCore } from '../core/pool.js';
import { CutChooseError, invalidCircuit, invalidInput } from '../errors.js';
import { AUDIENCES, type Audience, OWNERS, type Owner } from '../parties.js';
import { type Port, encodeFunction, inputPort } from '../trace/encode.js';
import { Scope, apply, join, slice, strayValue } from '../trace/graph.js';
import { toCoreType } from '../values/core-types.js';
import { requireKnownInputs, totalBits } from '../values/encode.js';
import { type Field, type Fields, requireFields, requireWidth } from '../values/types.js';
import { Held, expectRead, refuseBranchOnSecret } from './held.js';
import { requireFunction } from './loops.js';
import { type Operand, type Secret, type Secrets, type TypeOf, type Typed, toWord, typed, wrap } from './values.js';

type None = Record<never, never>;
type Flat<T> = { [Key in keyof T]: T[Key] };
type Owned<F extends Fields, P extends Owner> = { [Name in keyof F]: { party: P; type: F[Name] } };
type Defined<A extends Fields, B extends Fields, P extends Fields, O, R> = Circuit<
  Flat<Owned<A, 'alice'> & Owned<B, 'bob'> & Owned<P, 'public'>>,
  { [Name in keyof O]: { to: Name extends keyof R ? Extract<R[Name], Audience> : 'both'; type: TypeOf<O[Name]> } }
>;

/** A circuit from a function. That is called once, with stand-ins for the inputs, and what it does to them is recorded. */
export async function defineCircuit<
  O extends Record<string, Typed>,
  A extends Fields = None,
  B extends Fields = None,
  P extends Fields = None,
  const R extends { [Name in keyof O]?: Audience } = None,
>(definition: {
  /** The types of each party's values, and of those that both give. No name may stand twice. */
  inputs: { alice?: A; bob?: B; public?: P };
  compute: (inputs: Secrets<A> & Secrets<B> & Secrets<P>) => O;
  /** Who learns an output, if not both. */
  reveal?: R;
}): Promise<Defined<A, B, P, O, R>> {
  const { inputs, compute, reveal = {} } = requireOptions(definition, 'defineCircuit', ['inputs', 'compute', 'reveal']);
  requireFunction(compute, 'compute');
  const encoded = trace(readInputs(inputs), compute as (inputs: object) => unknown, reveal);
  const description = await askCore('define', encoded);
  return createCircuit({ ...description, encoded });
}

function readInputs(inputs: unknown): (Field & { owner: Owner })[] {
  const groups = requireOptions(inputs, 'inputs', OWNERS);
  const names = new Set<string>();
  return OWNERS.flatMap((owner) => {
    const fields = requireFields(groups[owner] ?? {}, `inputs.${owner}`).map(([name, type]) => {
      if (names.has(name)) throw invalidInput(`Two inputs are named “${name}”. Rename one.`);
      names.add(name);
      return { name, type, owner };
    });
    requireInputRoom(totalBits(fields), `inputs.${owner}`);
    return fields;
  });
}

function trace(
  fields: (Field & { owner: Owner })[],
  compute: (inputs: object) => unknown,
  reveal: unknown,
): Uint8Array {
  const scope = new Scope();
  const inputs = fields.map((field) => ({ ...field, word: [scope.input(field.type.bits)] }));
  try {
    const secrets = inputs.map(({ name, type, word }) => [name, expectRead(wrap(type, word))]);
    const outputs = readOutputs(compute(Object.fromEntries(secrets) as object), reveal);
    refuseBranchOnSecret(scope, compute);
    const ports = inputs.map(({ name, owner, type, word }) => inputPort(name, owner, type, word));
    const { encoded, captured } = encodeFunction(scope, ports, outputs, false);
    if (captured.length > 0) throw strayValue();
    return encoded;
  } catch (cause) {
    if (cause instanceof CutChooseError) throw cause;
    throw new CutChooseError(
      'INVALID_CIRCUIT',
      `compute threw ${cause instanceof Error ? `${cause.name}: ${cause.message}` : 'something that is no Error'}`,
      { cause },
    );
  } finally {
    scope.isOpen = false;
  }
}

function readOutputs(result: unknown, reveal: unknown): Port[] {
  if (result instanceof Promise) {
    // Its failure would end the process, and hide the cause that is named below.
    result.catch(() => {});
    throw invalidCircuit('compute cannot be async. Await what it needs, such as other circuits, beforehand.');
  }
  if (!isRecord(result) || result instanceof Held || Object.keys(result).length === 0) {
    throw invalidCircuit('compute must return an object of named outputs, as in ({ a, b }) => ({ sum: a.add(b) }).');
  }
  const audiences = requireOptions(reveal, 'reveal', Object.keys(result));
  const outputs = Object.entries(result).map(([name, value]) => ({ name, ...typed(value, `The output ${name}`) }));
  requireWidth(totalBits(outputs));
  return outputs.map(({ name, type, word }) => {
    const parties = Object.hasOwn(audiences, name)
      ? requireOneOf(audiences[name], `reveal.${name}`, AUDIENCES)
      : 'both';
    return { name, parties, type: toCoreType(type), word };
  });
}

/** Another circuit as a part of this one. Who gives its inputs and who learns its outputs play no part. */
export function call<I extends InputShape, O extends OutputShape>(
  callee: Circuit<I, O>,
  inputs: { [Name in keyof NoInfer<I>]: Operand<I[Name]['type']> },
): { [Name in keyof O]: Secret<O[Name]['type']> } {
  const { circuit, encoded } = requireCircuit(callee);
  requireOnlyGates(circuit, 'call');
  const given = requireKnownInputs(inputs, circuit.inputs, 'the circuit that is called');
  const operands = circuit.inputs.map(({ name, type }) => {
    if (!Object.hasOwn(given, name))
      throw invalidCircuit(`call needs the input “${name}”, of type ${type.toString()}.`);
    return toWord(type, given[name], `The input ${name} of call`);
  });
  const result = apply({ kind: 'call', callee: encoded }, join(operands), totalBits(circuit.outputs));
  let start = 0;
  return Object.fromEntries(
    circuit.outputs.map(({ name, type }) => [name, wrap(type, slice(result, start, (start += type.bits)))]),
  ) as never;
}
