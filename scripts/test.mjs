// Runs every test. Given arguments, it runs only Vitest, with them: `npm test -- relay`.
import './build.mjs';
import { ensureChromium } from './browser.mjs';
import { ensureEmscripten } from './emscripten.mjs';
import { run, runPackage, say } from './shell.mjs';
import { ensureToolchain } from './toolchain.mjs';

const filters = process.argv.slice(2);
process.env.CHROMIUM_PATH = await ensureChromium();
process.env.EMCC = ensureEmscripten();

if (filters.length === 0) {
  ensureToolchain();
  say('testing the Rust core natively');
  run('cargo', ['test', '--locked', '--package', 'cutchoose-core'], { stdio: 'inherit' });
  say('testing the SIMD kernels inside WebAssembly');
  run('wasm-pack', ['test', '--node', 'wasm', '--locked'], { stdio: 'inherit' });
}
say('testing the package, the relay, the command line and the page');
runPackage('vitest', 'vitest', ['run', ...filters], { stdio: 'inherit' });
