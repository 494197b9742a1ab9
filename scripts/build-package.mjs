// Bundles the TypeScript into dist, once for Node and once for browsers, and builds the page against the result.
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root, runPackage } from './shell.mjs';

export async function buildPackage() {
  const { build } = await import('esbuild');
  rmSync(join(root, 'dist'), { recursive: true, force: true });

  /**
   * @param {'node' | 'browser'} platform
   * @param {Record<string, string>} entries
   * @param {import('esbuild').BuildOptions} options
   */
  const bundle = (platform, entries, options) =>
    build({
      absWorkingDir: root,
      entryPoints: { index: 'ts/index.ts', worker: `ts/platform/${platform}-worker.ts`, ...entries },
      outdir: `dist/${platform}`,
      alias: { '#platform': `./ts/platform/${platform}.ts` },
      platform,
      bundle: true,
      format: 'esm',
      target: 'es2022',
      logLevel: 'warning',
      ...options,
    });
  const nodeEntries = { server: 'server/index.ts', cli: 'ts/cli/main.ts', 'bench-party': 'ts/cli/bench/party.ts' };
  await bundle('node', nodeEntries, {
    splitting: true,
    external: ['ws', 'commander', 'cli-progress', 'cli-table3', 'sirv'],
  });
  await bundle('browser', {}, {});
  chmodSync(join(root, 'dist/node/cli.js'), 0o755);
  copyFileSync(join(root, 'ts/generated/core_bg.wasm'), join(root, 'dist/cutchoose.wasm'));

  runPackage('typescript', 'tsc', ['--project', 'tsconfig.types.json']);
  runPackage('vite', 'vite', ['build', 'web', '--logLevel', 'warn']);
}
