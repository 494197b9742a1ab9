// Gathers the licences of the npm packages and Rust crates whose code ends up in dist.
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ask, fail, root } from './shell.mjs';
import { TARGET, ensureToolchain } from './toolchain.mjs';

/** @typedef {{ name: string, version: string, license: string, folder: string }} Part */

/** @param {string[]} inputs the files that went into the bundles */
function packagesIn(inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  return [...new Set(folders)].map((folder) => ({
    ...JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')),
    folder: join(root, folder),
  }));
}

function crates() {
  ensureToolchain();
  /** @param {string} line */
  const cargo = (line) => ask('cargo', line.split(' '), { maxBuffer: Infinity }) ?? fail(`\`cargo ${line}\` failed.`);
  const tree = cargo(`tree --locked --package cutchoose-wasm --target ${TARGET} --edges normal,no-proc-macro`);
  /** @type {{ packages: (Part & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(cargo(`metadata --locked --format-version 1 --filter-platform ${TARGET}`));
  return packages
    .filter(({ name, version, source }) => source && tree.includes(` ${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @param {string[]} inputs */
export function writeNotices(inputs) {
  /** @type {Part[]} */
  const parts = [...packagesIn(inputs), ...crates()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  /** Many share a text, which is then given once. @type {Map<string, string[]>} */
  const holders = new Map();
  for (const { name, version, license, folder } of parts) {
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const paths = files.map((file) => join(folder, file)).filter((path) => statSync(path).isFile());
    const texts = paths.map((path) => readFileSync(path, 'utf8').trim());
    for (const text of texts.length > 0 ? texts : ['These come with no text of their licence.'])
      holders.set(text, [...(holders.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  const sections = [...holders].map(([text, names]) => `${names.join('\n')}\n\n${text}\n`);
  const head =
    'The files of this package contain code from the following, and from the standard library of Rust (MIT OR Apache-2.0).\n';
  writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), [head, ...sections].join(`\n${'='.repeat(80)}\n`));
}
