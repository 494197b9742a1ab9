// Arrays as words: reading and writing at a secret index, and sorting. Each touches every element, whatever the data.
import { type Word, bitsOf, chunks, join, slice } from './graph.js';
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

/** The layers of Batcher's merge exchange (Knuth 1998, algorithm 5.2.2M), which sorts any number of elements. */
function* layers(length: number): Generator<{ lower: number[]; distance: number }> {
  const top = 2 ** bitLength(length - 1) / 2;
  for (let p = top; p >= 1; p /= 2) {
    for (let [q, r, distance] = [top, 0, p]; distance > 0; [distance, q, r] = [q - p, q / 2, p]) {
      const lower = Array.from({ length: length - distance }, (_, index) => index).filter((index) => (index & p) === r);
      if (lower.length > 0) yield { lower, distance };
    }
  }
}

export function sort(array: Word, length: number, isBefore: (a: Word, b: Word) => Word): Word {
  const bits = bitsOf(array) / length;
  const elements = chunks(array, bits);
  for (const { lower, distance } of layers(length)) {
    const sides = [0, distance].map((offset) => join(lower.map((index) => elements[index + offset] ?? [])));
    const ordered = loop(lower.length, [], sides, ({ elements: [a = [], b = []] }) => {
      const change = mask(isBefore(b, a), xor(a, b));
      return { state: [], elements: join([xor(a, change), xor(b, change)]) };
    });
    chunks(ordered.elements, bits).forEach(
      (element, place) => (elements[(lower[place >> 1] ?? 0) + (place & 1) * distance] = element),
    );
  }
  return join(elements);
}
