// Fuzzes under libFuzzer: `npm run fuzz -- [target] [seconds]`. By default every target gets a minute.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import './build.mjs';
import { ask, fail, root, run, say } from './shell.mjs';
import { cache, ensureToolchain } from './toolchain.mjs';

const [CARGO_FUZZ, JAZZER] = ['0.13.2', '4.0.0'];

/** @typedef {(target: string, folders: string[], flags: string[]) => void} Fuzzer */

/** The core forbids unsafe code, so it needs no sanitiser, and then no nightly Rust either. @type {Fuzzer} */
function inRust(target, folders, flags) {
  ensureToolchain();
  if (!ask('cargo', ['fuzz', '--version']))
    run('cargo', ['install', 'cargo-fuzz', '--locked', '--version', CARGO_FUZZ, '--root', cache]);
  // cargo-fuzz would drop the flags of .cargo/config.toml. Tracing comparisons finds nothing in cryptography.
  const env = { ...process.env, CARGO_PROFILE_RELEASE_LTO: 'false', RUSTFLAGS: '-Ctarget-cpu=native' };
  const options = ['--sanitizer', 'none', '--no-trace-compares', '--codegen-units', '4'];
  run('cargo', ['fuzz', 'run', ...options, target, ...folders, '--', ...flags], { env });
}

/** The compiler of WebAssembly is TypeScript, which Jazzer.js puts under the same fuzzer. @type {Fuzzer} */
function inJavaScript(target, folders, flags) {
  const prefix = join(cache, `jazzer-${JAZZER}`);
  const jazzer = join(prefix, 'node_modules/@jazzer.js/core/dist/cli.js');
  if (!existsSync(jazzer)) run('npm', ['install', '--prefix', prefix, '--ignore-scripts', `@jazzer.js/core@${JAZZER}`]);
  const options = ['--includes', 'dist/node/all.cjs', '--disableBugDetectors', '.*', '--timeout', '60000'];
  run(process.execPath, [jazzer, `fuzz/targets/${target}.cjs`, ...folders, ...options, '--', ...flags]);
}

/** @type {Record<string, Fuzzer>} */
const TARGETS = {
  'circuit-file': inRust,
  receiver: inRust,
  material: inRust,
  compiler: inJavaScript,
  stored: inJavaScript,
};

/** @type {Record<string, string>} */
const SEEDS = { 'circuit-file': 'fuzz/seeds/circuit-file', compiler: 'fuzz/seeds/compiler', stored: 'tests/stored' };

const [chosen = 'all', seconds = '60'] = process.argv.slice(2);
if ((chosen !== 'all' && !Object.hasOwn(TARGETS, chosen)) || !/^[1-9]\d*$/.test(seconds))
  fail(`give all or one of ${Object.keys(TARGETS).join(', ')}, and then a number of seconds.`);

for (const [target, fuzz] of Object.entries(TARGETS).filter(([target]) => chosen === 'all' || target === chosen)) {
  say(`fuzzing ${target} for ${seconds} s`);
  const [corpus, artifacts] = [`fuzz/corpus/${target}`, `fuzz/artifacts/${target}/`];
  for (const folder of [corpus, artifacts]) mkdirSync(join(root, folder), { recursive: true });
  const flags = [`-max_total_time=${seconds}`, `-artifact_prefix=${artifacts}`, '-timeout=60', '-len_control=0'];
  const seeds = SEEDS[target];
  // Without seeds, an input is a subject, a party and up to four edits.
  fuzz(target, seeds ? [corpus, seeds] : [corpus], [...flags, `-max_len=${seeds ? 16384 : 22}`]);
}
