// Built-ins that are written as a user would write them. The last four are the applications of Asharov, Lindell,
// Schneider and Zohner (2013, section 7).
/* eslint-disable @typescript-eslint/explicit-function-return-type -- defineCircuit infers each circuit's type */
import { requireInteger } from '../arguments.js';
import type { Circuit } from '../circuit/circuit.js';
import type { SecretArray } from '../define/array.js';
import { call, defineCircuit } from '../define/define.js';
import { zip } from '../define/loops.js';
import type { SecretBool } from '../define/scalars.js';
import { constant } from '../define/values.js';
import { bitLength } from '../trace/words.js';
import { type BoolType, type BytesType, array, bool, bytes, struct, uint } from '../values/types.js';

export type Aes128 = Circuit<
  { key: { party: 'alice'; type: BytesType }; block: { party: 'bob'; type: BytesType } },
  { ciphertext: { to: 'both'; type: BytesType } }
>;

export function sharedKeyAes128(aes128: Aes128) {
  return defineCircuit({
    inputs: { alice: { aliceShare: bytes(16) }, bob: { bobShare: bytes(16), block: bytes(16) } },
    compute: ({ aliceShare, bobShare, block }) => call(aes128, { key: aliceShare.xor(bobShare), block }),
  });
}

/**
 * A sealed-bid auction in which Alice holds the bids `a` and Bob the bids `b`. The `winner` is the place of the highest
 * among hers and then his, the first if several tie, and the `price` is the second highest.
 */
export async function auction(bidsEach: number, bits: number) {
  const bids = array(uint(bits), requireInteger(bidsEach, 'The number of bids', 1));
  const place = uint(bitLength(2 * bidsEach - 1));
  return defineCircuit({
    inputs: { alice: { a: bids }, bob: { b: bids } },
    compute({ a, b }) {
      const nobody = {
        highest: constant(bids.element, 0),
        price: constant(bids.element, 0),
        winner: constant(place, 0),
      };
      const { winner, price } = a.concat(b).fold(nobody, ({ highest, price, winner }, bid, index) => {
        const leads = bid.gt(highest);
        const lower = leads.select(highest, bid);
        return {
          highest: highest.xor(bid).xor(lower),
          price: price.max(lower),
          winner: leads.select(index.cast(place), winner),
        };
      });
      return { winner, price };
    },
  });
}

/** The `distance` is the number of places in which the bits of Alice's `a` and Bob's `b` differ. */
export async function hammingDistance(bits: number) {
  return defineCircuit({
    inputs: { alice: { a: uint(bits) }, bob: { b: uint(bits) } },
    compute: ({ a, b }) => ({ distance: a.xor(b).popcount() }),
  });
}

/** Sets of the numbers below `size`, as a bool for each: the `intersection` of Alice's `a` and Bob's `b`. */
export async function setIntersection(size: number) {
  return defineCircuit({
    inputs: { alice: { a: array(bool, size) }, bob: { b: array(bool, size) } },
    compute: ({ a, b }) => ({ intersection: a.join().and(b.join()).split(bool) }),
  });
}

/** The `minimum` of all the unsigned values in Alice's `a` and Bob's `b`. */
export async function minimum(valuesEach: number, bits: number) {
  const values = array(uint(bits), valuesEach);
  return defineCircuit({
    inputs: { alice: { a: values }, bob: { b: values } },
    compute: ({ a, b }) => ({ minimum: a.min().min(b.min()) }),
  });
}

/** How a cell of the table of distances differs from its neighbour: by one either way, or not at all. */
interface Change {
  up: SecretBool;
  down: SecretBool;
}

/**
 * The edit `distance` between Alice's symbols `a` and Bob's `b`. It keeps only the changes between the table's cells,
 * after Myers (1999), so a cell takes four AND gates besides those that compare its symbols.
 */
export async function levenshtein(aliceLength: number, bobLength: number, symbolBits = 8) {
  const [symbol, change] = [uint(symbolBits), struct({ up: bool, down: bool })];
  const inputs = { alice: { a: array(symbol, aliceLength) }, bob: { b: array(symbol, bobLength) } };
  const distance = uint(bitLength(Math.max(aliceLength, bobLength)));
  // Along its diagonal the table stays level or rises by one. Less the change on one side, that is the change on the other.
  const rest = (isLevel: SecretBool, side: Change) => {
    const down = isLevel.and(side.up);
    return { up: side.down.xor(isLevel.not()).xor(side.up).xor(down), down };
  };
  const count = (bits: SecretArray<BoolType>) => bits.join().popcount().cast(distance);
  return defineCircuit({
    inputs,
    compute({ a, b }) {
      const edge = constant(change, { up: true, down: false });
      const last = b.fold(
        a.map(() => edge),
        (column, his) => {
          const [, next] = zip(a, column).scan(edge, (above, [hers, left]) => {
            const isLevel = hers.eq(his).or(left.down).or(above.down);
            return [rest(isLevel, left), rest(isLevel, above)];
          });
          return next;
        },
      );
      return {
        distance: count(last.map(({ up }) => up))
          .sub(count(last.map(({ down }) => down)))
          .add(bobLength),
      };
    },
  });
}
