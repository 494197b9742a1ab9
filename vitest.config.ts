import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    // The material that tests spend does not belong in the user's own record.
    env: { CUTCHOOSE_STATE_DIR: join(tmpdir(), `cutchoose-tests-${process.pid}`) },
    // Every run keeps two cores busy by itself.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // The tests import `cutchoose` as built, and Node loads it untouched.
    server: { deps: { external: [/\/dist\//] } },
  },
});
