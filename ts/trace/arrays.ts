// Arrays as words: reading and writing at a secret index. Each touches every element, whatever the data.
import { type Word, bitsOf, join, slice } from './graph.js';
import { loop } from './loop.js';
import { bitAt, bitLength, fromNumber, greater, mask, resize, select, xor } from './words.js';

function isBelow(index: Word, length: number): Word {
  const bits = Math.max(bitsOf(index), bitLength(length));
  return greater(fromNumber(length, bits), resize(index, bits));
}

/** Each bit of the index, from the highest, halves the candidates. Past the end there are zeros. */
export function read(array: Word, length: number, index: Word): Word {
  const [bits, levels] = [bitsOf(array) / length, bitLength(length - 1)];
  for (let level = levels - 1; level >= 0; level--) {
    const half = bits * 2 ** level;
    const upper = slice(array, half);
    const paired = bitsOf(upper);
    array = join([
      select(bitAt(resize(index, levels), level), upper, slice(array, 0, paired)),
      slice(array, paired, half),
    ]);
  }
  return mask(isBelow(index, length), array);
}

/** Past the end, nothing changes. */
export function write(array: Word, length: number, index: Word, element: Word): Word {
  const levels = bitLength(length - 1);
  let isHere = isBelow(index, length);
  for (let level = 0; level < levels; level++) {
    const upper = mask(bitAt(resize(index, levels), level), isHere);
    isHere = join([xor(isHere, upper), upper]);
  }
  return loop(length, [], [slice(isHere, 0, length), array], ({ elements: [here = [], old = []] }) => ({
    state: [],
    elements: select(here, element, old),
  })).elements;
}
