// Skips a build step whose inputs have not changed since it last succeeded.
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  renameSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { root, say } from './shell.mjs';
import { cache } from './toolchain.mjs';

const stamps = join(root, 'node_modules', '.cache', 'cutchoose');
const MAX_KEPT = 8;

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/**
 * A folder that is `kept` outlasts the checkout, since npm builds a git dependency in a new one every time.
 * @param {{ name: string, doing: string, inputs: string[], outputs: string[], kept?: string }} step
 * @param {() => void | Promise<void>} build
 */
export async function ifStale({ name, doing, inputs, outputs, kept }, build) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest('hex');

  const stamp = join(stamps, name);
  const built = [stamp, ...outputs.map((output) => join(root, output))].every(existsSync);
  if (built && readFileSync(stamp, 'utf8') === digest) return;

  rmSync(stamp, { force: true });
  const copy = join(cache, 'built', digest);
  if (kept && existsSync(copy)) {
    rmSync(join(root, kept), { recursive: true, force: true });
    cpSync(copy, join(root, kept), { recursive: true });
  } else {
    say(doing);
    await build();
  }
  mkdirSync(stamps, { recursive: true });
  writeFileSync(stamp, digest);
  if (kept && !existsSync(copy)) keep(join(root, kept), copy);
}

/**
 * It appears whole or not at all. A cache that cannot be written costs only time.
 * @param {string} folder
 * @param {string} copy
 */
function keep(folder, copy) {
  try {
    cpSync(folder, `${copy}-${process.pid}`, { recursive: true });
    renameSync(`${copy}-${process.pid}`, copy);
    const all = readdirSync(dirname(copy)).map((name) => join(dirname(copy), name));
    for (const old of all.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).slice(MAX_KEPT))
      rmSync(old, { recursive: true });
  } catch (error) {
    say(`this build could not be kept in ${cache}: ${String(error)}`);
  }
}
