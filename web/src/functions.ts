// The functions that the page offers.
import { type Circuit, type OutputValue, type Party, circuits } from 'cutchoose';
import { type Format, toHex } from './values.js';

export interface PageFunction {
  /** As the command line names the circuit. */
  id: string;
  title: string;
  load: () => Promise<Circuit>;
  /** What each party's value is called. */
  nouns: Record<Party, string>;
  format: Format;
  examples: Record<Party, string>;
  exampleSource?: string;
  resultName: string;
  describe: (result: OutputValue) => string;
  /** How the other party can work out a party's value from the result, where it can. */
  givesAway: Partial<Record<Party, string>>;
}

const NUMBERS = {
  nouns: { alice: 'number', bob: 'number' },
  format: 'number',
  examples: { alice: '52000', bob: '47500' },
} as const;

export const FUNCTIONS: [PageFunction, ...PageFunction[]] = [
  {
    id: 'aes128',
    title: 'Encrypt a block with AES-128',
    load: circuits.aes128,
    nouns: { alice: 'key', bob: 'block' },
    format: 'hex',
    examples: { alice: '000102030405060708090a0b0c0d0e0f', bob: '00112233445566778899aabbccddeeff' },
    exampleSource: 'the example from FIPS-197',
    resultName: 'Ciphertext',
    describe: (result) => toHex(result as Uint8Array),
    givesAway: { bob: 'by decrypting the result with her key' },
  },
  {
    ...NUMBERS,
    id: 'greaterThan:32',
    title: 'Who has more? (32-bit comparison)',
    load: () => circuits.greaterThan(32),
    resultName: 'Comparison',
    describe: (result) => (result === true ? 'Alice has more than Bob' : 'Bob has at least as much as Alice'),
    givesAway: {},
  },
  {
    ...NUMBERS,
    id: 'add:32',
    title: 'Add two 32-bit numbers',
    load: () => circuits.add(32),
    resultName: 'Sum',
    describe: String,
    givesAway: { alice: 'by subtracting his own', bob: 'by subtracting her own' },
  },
  {
    ...NUMBERS,
    id: 'multiply:32',
    title: 'Multiply two 32-bit numbers',
    load: () => circuits.multiply(32),
    resultName: 'Product',
    describe: String,
    givesAway: { alice: 'by dividing by his own, unless that is 0', bob: 'by dividing by her own, unless that is 0' },
  },
];

export function functionCalled(id: string | null): PageFunction {
  return FUNCTIONS.find((candidate) => candidate.id === id) ?? FUNCTIONS[0];
}
