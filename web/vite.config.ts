import { join } from 'node:path';
import { defineConfig } from 'vite';

// The page imports `cutchoose` by name, like any application, and so gets the package as built in dist.
export default defineConfig({
  base: './',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    assetsInlineLimit: 0,
    rolldownOptions: { input: ['index', 'cheat', 'compare'].map((page) => join(import.meta.dirname, `${page}.html`)) },
  },
  worker: { format: 'es' },
});
