// Limits under a cap on memory.
import { expect, test } from 'vitest';
import { ROOT, succeed } from '../support/command.js';

test.each(['limits', 'greedy-modules'])(
  'what %s.mjs asks is refused before the memory is taken',
  { timeout: 300_000 },
  async (script) => {
    // A cap on the address space would stop the engine, which reserves gigabytes for each module. So this caps the heap
    // and each module's memory, at 128 MiB, and then reads the peak of the whole process.
    const caps = ['--max-old-space-size=128', '--wasm-max-mem-pages=2048'];
    const { codes, peakBytes } = JSON.parse(
      await succeed(process.execPath, [...caps, `tests/consumer/${script}.mjs`], ROOT),
    );
    expect(codes).toEqual(
      Object.fromEntries(
        Object.keys(codes).map((name) => [name, name.startsWith('a lying') ? 'INVALID_CIRCUIT' : 'LIMIT_EXCEEDED']),
      ),
    );
    expect(peakBytes).toBeLessThan(400e6);
  },
);
