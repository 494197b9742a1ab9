import { requireInteger } from '../arguments.js';
import { askCore } from '../core/pool.js';
import { type BoolType, type BytesType, type IntegerType, type ValueType, requireWidth } from '../values/types.js';
import { type Circuit, createCircuit } from './circuit.js';

type Aes128 = Circuit<
  { key: { party: 'alice'; type: BytesType }; block: { party: 'bob'; type: BytesType } },
  { ciphertext: { to: 'both'; type: BytesType } }
>;

type Arithmetic<Result extends ValueType> = Circuit<
  { a: { party: 'alice'; type: IntegerType }; b: { party: 'bob'; type: IntegerType } },
  { result: { to: 'both'; type: Result } }
>;

async function arithmetic<Result extends ValueType>(name: string, bits: number): Promise<Arithmetic<Result>> {
  return createCircuit(
    await askCore('builtin', { name, bits: requireWidth(requireInteger(bits, `The width given to ${name}`, 1)) }),
  );
}

/** The built-in circuits. Both parties learn their outputs. */
export const circuits = Object.freeze({
  /** AES-128 with its key schedule: Alice's `key` and Bob's `block` give the `ciphertext`, all as in FIPS-197. */
  aes128: async (): Promise<Aes128> => createCircuit(await askCore('builtin', { name: 'aes128', bits: 0 })),
  /** Alice's `a` plus Bob's `b`, unsigned. The `result` has one bit more. */
  add: (bits: number): Promise<Arithmetic<IntegerType>> => arithmetic('add', bits),
  /** Alice's `a` times Bob's `b`, unsigned. The `result` has twice the bits. */
  multiply: (bits: number): Promise<Arithmetic<IntegerType>> => arithmetic('multiply', bits),
  /** Whether Alice's `a` is greater than Bob's `b`, unsigned. */
  greaterThan: (bits: number): Promise<Arithmetic<BoolType>> => arithmetic('greaterThan', bits),
});
