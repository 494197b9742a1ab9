import { createLoader } from './loader.js';

export const labLoader = createLoader(
  () => new URL('../cutchoose-lab.wasm', import.meta.url),
  () => new URL('./lab-worker.cjs', import.meta.url),
);
