// The JavaScript fuzzers' properties on seeded edits of their samples, and limits under a cap on memory.
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROOT, succeed } from './support/command.js';
import { SEEDED } from './support/fixtures.js';

const edit = fc.noBias(fc.record({ at: fc.nat(), removed: fc.constantFrom(1, 1, 1, 0, 2), byte: fc.nat(255) }));

test.each([
  ['compiler', 'fuzz/seeds/compiler', /\.wasm$/, 500],
  ['stored', 'tests/stored', /^material-1-(gmw|aby|tinytables)/, 200],
])('the fuzzer’s target “%s” holds', async (target, folder, pattern, numRuns) => {
  const { fuzz } = createRequire(import.meta.url)(`../fuzz/targets/${target}.cjs`);
  const names = readdirSync(join(ROOT, folder)).filter((name) => pattern.test(name));
  const outcomes = new Set();
  for (const sample of names.map((name) => readFileSync(join(ROOT, folder, name)))) {
    expect(await fuzz(sample)).toBe('accepted');
    const holds = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
      const apply = (bytes, { at, removed, byte }) => bytes.toSpliced(at % bytes.length, removed, byte);
      outcomes.add(await fuzz(Buffer.from(edits.reduce(apply, [...sample]))));
    });
    await fc.assert(holds, { ...SEEDED, numRuns });
  }
  expect([outcomes.has('accepted'), outcomes.size > 2]).toEqual([true, true]);
});

test('limits answer before the memory is taken', async () => {
  // A cap on the address space would stop the engine, which reserves gigabytes for each module. So this caps the heap
  // and each module's memory, at 128 MiB, and then reads the peak of the whole process.
  const caps = ['--max-old-space-size=128', '--wasm-max-mem-pages=2048'];
  const { codes, peakBytes } = JSON.parse(
    await succeed(process.execPath, [...caps, 'tests/consumer/limits.mjs'], ROOT),
  );
  expect(codes).toEqual(
    Object.fromEntries(
      Object.keys(codes).map((name) => [name, name.startsWith('a lying') ? 'INVALID_CIRCUIT' : 'LIMIT_EXCEEDED']),
    ),
  );
  expect(peakBytes).toBeLessThan(400e6);
});
