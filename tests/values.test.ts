import { array, bool, bytes, int, parseCircuit, uint } from 'cutchoose';
import { expect, test } from 'vitest';
import { failure } from './support/fixtures.js';

/** Through a circuit with no gates, whose output wires are its input wires. */
async function roundTrip(type, x, outputType = type) {
  const options = { inputs: [{ name: 'x', type }], outputs: [{ name: 'y', type: outputType }] };
  return (await (await parseCircuit(`0 ${type.bits}\n${type.bits} 0 ${type.bits}`, options)).evaluate({ x })).y;
}

test.each([
  [bool, true, true],
  [uint(8), 255, 255n],
  [uint(8), ' 0XfF ', 255n],
  [uint(8), '007', 7n],
  [uint(70), 2n ** 70n - 1n, 2n ** 70n - 1n],
  [uint(70), '1180591620717411303423', 2n ** 70n - 1n],
  [int(8), -128, -128n],
  [int(8), '-0x80', -128n],
  [int(1), -1n, -1n],
  [bytes(3), '0xAB cd\n0x01', Uint8Array.of(0xab, 0xcd, 1)],
  [bytes(2), Buffer.from([0, 0, 1, 2]).subarray(2), Uint8Array.of(1, 2)],
  [
    array(array(int(4), 2), 2),
    [
      [1, -2],
      ['3', 4n],
    ],
    [
      [1n, -2n],
      [3n, 4n],
    ],
  ],
  [array(uint(16), 2), Uint16Array.of(1, 65535), [1n, 65535n]],
])('%s takes %o', async (type, given, expected) => {
  expect(await roundTrip(type, given)).toEqual(expected);
});

test('wires hold bytes as a big-endian number, arrays first element first, and negatives in two’s complement', async () => {
  expect(await roundTrip(bytes(2), '1234', uint(16))).toBe(0x1234n);
  expect(await roundTrip(array(uint(4), 2), [1, 2], uint(8))).toBe(0x21n);
  expect(await roundTrip(int(8), -2, uint(8))).toBe(254n);
});

test.each([
  [bool, 'yes', /true or false/],
  [uint(8), 256, /from 0 to 255/],
  [uint(8), -1, /from 0 to 255/],
  [int(8), 128, /from -128 to 127/],
  [uint(64), 2n ** 64n, /2\^64 - 1/],
  [uint(64), 2 ** 53, /bigint/],
  [uint(8), 1.5, /whole number/],
  [uint(8), '', /whole number/],
  [uint(8), '1e2', /whole number/],
  [uint(8), null, /whole number/],
  [bytes(2), 'abcdef', /must have 2 bytes.*has 3/],
  [bytes(2), 'abc', /two digits/],
  [bytes(2), '1 2 3 4', /two digits/],
  [bytes(2), 'wxyz', /hex/],
  [array(uint(8), 2), [1], /2 elements/],
  [array(uint(8), 2), [1, 999], /x\[1\]/],
  [uint(8), undefined, /missing/],
])('%s refuses %o', async (type, given, reason) => {
  expect(await failure(roundTrip(type, given))).toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringMatching(reason),
  });
});

test('a refusal does not repeat the secret', async () => {
  for (const [type, secret] of [
    [uint(8), '987654'],
    [bytes(2), '987654'],
    [bytes(3), '98765z'],
  ]) {
    expect((await failure(roundTrip(type, secret))).message).not.toContain('9876');
  }
});

test('types refuse sizes that make no sense', () => {
  for (const make of [() => uint(0), () => int(2.5), () => bytes(-1), () => array(bool, 0), () => array('bool', 2)]) {
    expect(make).toThrow(expect.objectContaining({ code: 'INVALID_INPUT' }));
  }
  expect(() => array(uint(2 ** 20), 2 ** 20)).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED' }));
});
