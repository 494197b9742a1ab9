// Skips a build step whose inputs have not changed since it last succeeded.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, say } from './shell.mjs';

const stamps = join(root, 'node_modules', '.cache', 'cutchoose');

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
 * @param {{ name: string, doing: string, inputs: string[], outputs: string[] }} step
 * @param {() => void | Promise<void>} build
 */
export async function ifStale({ name, doing, inputs, outputs }, build) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest('hex');

  const stamp = join(stamps, name);
  const built = [stamp, ...outputs.map((output) => join(root, output))].every(existsSync);
  if (built && readFileSync(stamp, 'utf8') === digest) return;

  say(doing);
  rmSync(stamp, { force: true });
  await build();
  mkdirSync(stamps, { recursive: true });
  writeFileSync(stamp, digest);
}
