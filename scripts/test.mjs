// Runs every test. Given arguments, it runs only Vitest, with them: `npm test -- relay`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import './build.mjs';
import { ensureChromium } from './browser.mjs';
import { ensureEmscripten } from './emscripten.mjs';
import { fail, root, run, say } from './shell.mjs';
import { ensureToolchain } from './toolchain.mjs';

const NATIVE = ['test', '--locked', '--package', 'cutchoose-core'];

const filters = process.argv.slice(2);
process.env.CHROMIUM_PATH = await ensureChromium();
process.env.EMCC = ensureEmscripten();

/** At the lowest priority, since they take the time in which the other tests wait. */
async function testNatively() {
  const child = spawn('cargo', NATIVE, { cwd: root, stdio: ['ignore', 'pipe', 'pipe'] });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { report: errors + output, passed: status === 0 };
}

if (filters.length === 0) {
  ensureToolchain();
  say('testing the SIMD kernels inside WebAssembly');
  run('wasm-pack', ['test', '--node', 'wasm', '--locked'], { stdio: 'inherit' });
  say('building the native tests of the Rust core, which then run beside the rest');
  run('cargo', [...NATIVE, '--no-run']);
}
const native = filters.length === 0 ? testNatively() : undefined;

say('testing the package, the relay, the command line and the page');
const vitest = spawn(process.execPath, [join(root, 'node_modules/vitest/vitest.mjs'), 'run', ...filters], {
  cwd: root,
  stdio: 'inherit',
});
const [status] = await once(vitest, 'close');

const { report = '', passed = true } = (await native) ?? {};
process.stdout.write(report);
if (status !== 0 || !passed) fail(`the ${passed ? 'Vitest' : 'native'} tests failed.`);
