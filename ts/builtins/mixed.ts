// Two of the applications of Demmler, Schneider and Zohner (2015), which gain from mixing sharings.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- defineCircuit infers each circuit's type */
import { requireInteger } from '../arguments.js';
import { defineCircuit } from '../define/define.js';
import { zip } from '../define/loops.js';
import type { SecretInteger } from '../define/scalars.js';
import type { withSharing } from '../define/sharing.js';
import { constant } from '../define/values.js';
import { array, bool, uint } from '../values/types.js';

/** The built-ins pin nothing. The benchmark passes `withSharing` in place of this, to mix just as the paper does. */
export const unpinned: typeof withSharing = (_, body) => body();

export function modularExponentiation(bits: number, pin = unpinned) {
  const [word, double] = [uint(requireInteger(bits, 'The width of modularExponentiation', 1)), uint(2 * bits)];
  return defineCircuit({
    inputs: { alice: { base: word }, bob: { exponent: word }, public: { modulus: word } },
    compute({ base, exponent, modulus }) {
      const times = (a: SecretInteger, b: SecretInteger) => {
        const product = pin('arithmetic', () => a.cast(double).mul(b.cast(double)));
        return pin('yao', () => product.mod(modulus.cast(double)).cast(word));
      };
      const power = exponent
        .split(bool)
        .reverse()
        .fold(constant(word, 1), (power, isSet) => {
          const square = times(power, power);
          const further = times(square, base);
          return pin('boolean', () => isSet.select(further, square));
        });
      return { power };
    },
  });
}

export function biometricMatching(entries: number, dimensions: number, bits: number) {
  const sample = array(uint(bits), dimensions);
  return defineCircuit({
    inputs: { alice: { database: array(sample, entries) }, bob: { sample } },
    compute({ database, sample }) {
      const distances = database.map((entry) =>
        zip(entry, sample)
          .map(([hers, his]) => hers.sub(his).mul(hers.sub(his)))
          .sum(),
      );
      return { distance: distances.min() };
    },
  });
}
