import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // Every run keeps two cores busy by itself.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The tests import `cutchoose` as built, and Node loads it untouched.
    server: { deps: { external: [/\/dist\//] } },
  },
});
