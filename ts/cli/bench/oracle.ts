// The right answer to a benchmark run. For a built-in it comes from outside this package.
import { createCipheriv } from 'node:crypto';
import type { Circuit, OutputValue } from '../../index.js';
import { type BuiltIn, builtInCalled } from '../load-circuit.js';

type Values = Record<string, OutputValue>;

const ORACLES: Record<BuiltIn['name'], (inputs: Values) => Values> = {
  aes128: ({ key, block }) => ({
    ciphertext: new Uint8Array(createCipheriv('aes-128-ecb', key as Uint8Array, null).update(block as Uint8Array)),
  }),
  add: ({ a, b }) => ({ result: (a as bigint) + (b as bigint) }),
  multiply: ({ a, b }) => ({ result: (a as bigint) * (b as bigint) }),
  greaterThan: ({ a, b }) => ({ result: (a as bigint) > (b as bigint) }),
};

export async function expectedOutputs(spec: string, circuit: Circuit, inputs: Values): Promise<Values> {
  const builtIn = builtInCalled(spec);
  return builtIn ? ORACLES[builtIn.name](inputs) : circuit.evaluate(inputs);
}
