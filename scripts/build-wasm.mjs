// Builds the Rust core into ts/generated: the main module, the one that is loaded on demand, and the lab's;
// their JavaScript glue, and the catalogue of protocols.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, runPackage } from './shell.mjs';
import { TARGET, ensureToolchain } from './toolchain.mjs';

const generated = join(root, 'ts', 'generated');

/**
 * @param {string} folder
 * @param {string[]} features
 */
function buildModule(folder, features) {
  // Panic messages name source files, and a published module should not name its builder's folders. The flags are
  // not in the environment, where they would also reach the tools that wasm-pack compiles for this machine.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const flags = [`--remap-path-prefix=${cargoHome}=cargo`, `--remap-path-prefix=${root}=.`];
  const cargo = [
    '--locked',
    '--no-default-features',
    '--features',
    features.join(),
    '--config',
    `target.${TARGET}.rustflags=${JSON.stringify(flags)}`,
  ];
  // wasm-opt comes from npm, since wasm-pack would have to download it.
  const output = ['--target', 'web', '--no-opt', '--no-pack', '--out-dir', folder, '--out-name', 'core'];
  // A RUSTFLAGS of the user's would replace the target's flags, SIMD among them.
  const env = { ...process.env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined };
  run('wasm-pack', ['build', 'wasm', ...output, '--', ...cargo], { env });
  const module = join(folder, 'core_bg.wasm');
  // With no more inlining, and with functions of one kind side by side, it compresses better.
  const small = [
    '--one-caller-inline-max-function-size=0',
    '--flexible-inline-max-function-size=0',
    '--reorder-functions-by-name',
  ];
  runPackage('binaryen', 'wasm-opt', ['-O2', ...small, '--strip-debug', '--strip-producers', module, '-o', module]);
  return module;
}

export async function buildWasm() {
  ensureToolchain();
  rmSync(generated, { recursive: true, force: true });
  const module = buildModule(generated, ['main-protocols']);
  buildModule(join(generated, 'on-demand'), ['on-demand-protocols']);
  buildModule(join(generated, 'lab'), ['main-protocols', 'on-demand-protocols', 'lab']);

  const core = await import(pathToFileURL(join(generated, 'core.js')).href);
  core.initSync({ module: readFileSync(module) });
  const source = `export const catalogue = ${JSON.stringify(core.catalogue(), null, 2)} as const;\n`;
  writeFileSync(join(generated, 'catalogue.ts'), source);
}
