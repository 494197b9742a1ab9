// Builds the Rust core into ts/generated: the module, its JavaScript glue, and the catalogue of protocols.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, runPackage } from './shell.mjs';
import { ensureToolchain } from './toolchain.mjs';

const generated = join(root, 'ts', 'generated');

export async function buildWasm() {
  ensureToolchain();
  rmSync(generated, { recursive: true, force: true });

  // Panic messages name source files, and a published module should not name its builder's folders.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const flags = [
    '-Ctarget-feature=+simd128',
    `--remap-path-prefix=${cargoHome}=cargo`,
    `--remap-path-prefix=${root}=.`,
  ];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
  // wasm-opt comes from npm, since wasm-pack would have to download it.
  const output = ['--target', 'web', '--no-opt', '--no-pack', '--out-dir', generated, '--out-name', 'core'];
  run('wasm-pack', ['build', 'wasm', ...output, '--', '--locked'], { env });
  const module = join(generated, 'core_bg.wasm');
  runPackage('binaryen', 'wasm-opt', ['-O2', '--strip-debug', '--strip-producers', module, '-o', module]);

  const core = await import(pathToFileURL(join(generated, 'core.js')).href);
  core.initSync({ module: readFileSync(module) });
  const source = `export const catalogue = ${JSON.stringify(core.catalogue(), null, 2)} as const;\n`;
  writeFileSync(join(generated, 'catalogue.ts'), source);
}
