// Bundles the TypeScript into dist, once for Node and once for browsers, and builds the page against the result.
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root, runPackage } from './shell.mjs';

const CORES = [
  { generated: 'ts/generated', worker: 'worker', module: 'cutchoose.wasm' },
  { generated: 'ts/generated/on-demand', worker: 'on-demand-worker', module: 'cutchoose-on-demand.wasm' },
  { generated: 'ts/generated/lab', worker: 'lab-worker', module: 'cutchoose-lab.wasm' },
];

/** @type {Record<string, import('esbuild').BuildOptions>} */
const WORKERS = {
  // It starts sooner without Node's loader of ES modules. The bindings never use their own URL.
  node: { format: 'cjs', outExtension: { '.js': '.cjs' }, define: { 'import.meta.url': 'undefined' } },
  browser: {},
};

export async function buildPackage() {
  const { build } = await import('esbuild');
  rmSync(join(root, 'dist'), { recursive: true, force: true });

  /**
   * @param {'node' | 'browser'} platform
   * @param {Record<string, string>} entryPoints
   * @param {import('esbuild').BuildOptions} options
   */
  const bundle = (platform, entryPoints, { alias, ...options }) =>
    build({
      absWorkingDir: root,
      entryPoints,
      outdir: `dist/${platform}`,
      alias: {
        '#platform': `./ts/platform/${platform}/index.ts`,
        '#lab-platform': `./ts/platform/${platform}/lab.ts`,
        ...alias,
      },
      platform,
      bundle: true,
      format: 'esm',
      target: 'es2022',
      logLevel: 'warning',
      ...options,
    });

  // Split, so that the entries share one registry of circuits and connections, and one class of error.
  const entries = { index: 'ts/index.ts', lab: 'ts/lab/index.ts' };
  const nodeEntries = { server: 'server/index.ts', cli: 'ts/cli/main.ts', 'bench-party': 'ts/cli/bench/party.ts' };
  const external = ['ws', 'commander', 'cli-progress', 'cli-table3', 'sirv', 'emp-wasm', 'playwright-core'];
  await bundle('node', { ...entries, ...nodeEntries }, { splitting: true, external });
  await bundle('browser', entries, { splitting: true });
  chmodSync(join(root, 'dist/node/cli.js'), 0o755);

  for (const { generated, worker, module } of CORES) {
    for (const platform of /** @type {const} */ (['node', 'browser'])) {
      const alias = { '#core': `./${generated}/core.js` };
      await bundle(platform, { [worker]: `ts/platform/${platform}/worker.ts` }, { alias, ...WORKERS[platform] });
    }
    copyFileSync(join(root, generated, 'core_bg.wasm'), join(root, 'dist', module));
  }

  // What the benchmark puts into an HTML report.
  const report = { outdir: 'dist/report', format: /** @type {const} */ ('iife'), minify: true };
  await bundle('browser', { script: 'web/src/compare/report.ts', style: 'web/src/styles/report.css' }, report);

  runPackage('typescript', 'tsc', ['--project', 'tsconfig.types.json']);
  runPackage('vite', 'vite', ['build', 'web', '--logLevel', 'warn']);
}
