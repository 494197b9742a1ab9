import { copyFileSync, readFileSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, scratch, start } from './support/command.js';
import { FIPS } from './support/fixtures.js';

async function succeed(program, args, cwd) {
  const { status, stdout, stderr } = await start(program, args, { cwd }).ended;
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('the packed tarball installs, runs, type-checks and serves its page, with no Rust', async () => {
  const app = scratch({ 'package.json': '{ "type": "module" }' });
  await succeed('npm', ['pack', '--ignore-scripts', '--pack-destination', app], ROOT);
  const tarball = readdirSync(app).find((name) => name.endsWith('.tgz'));
  await succeed('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`], app);
  const installed = join(app, 'node_modules/cutchoose');
  expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'package.json']);
  expect(readFileSync(join(installed, 'dist/cutchoose.wasm')).includes(join(homedir(), '.cargo'))).toBe(false);

  // Each script also has to exit by itself.
  const expected = {
    'aes.mjs': FIPS.ciphertext,
    'cheat.mjs': 'yao: fooled\nlp-2010: caught by check-circuit',
    'transfer.mjs': 'south at dawn',
    'millionaires.mjs': 'Alice has more: true',
    'auction.mjs': 'Bid 1 wins, and pays 310',
    'edit-distance.mjs': 'kitten to sitting: 3',
    'hamming.mjs': 'They differ in 10 bits',
    'minimum.mjs': 'The lowest price is 388',
    'set-intersection.mjs': 'Both are free at 11, 15',
    'sha256.mjs': 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
    'shared-key.mjs': FIPS.ciphertext,
    'preprocess.mjs': `${FIPS.ciphertext} for 232 bytes each way`,
    'biometric-matching.mjs': 'The nearest entry is at a squared distance of 6',
    'list-intersection.mjs': 'Bob learns that both have 1042, 7781',
    'counter-mode.mjs': 'They decrypt to the file: true',
    'own-function.mjs': '{ deal: true, price: 110n }',
  };
  expect(
    readdirSync(join(ROOT, 'examples'))
      .filter((name) => name.endsWith('.mjs'))
      .sort(),
  ).toEqual(Object.keys(expected).sort());
  for (const [example, output] of Object.entries(expected)) {
    copyFileSync(join(ROOT, 'examples', example), join(app, example));
    expect(await succeed(process.execPath, [example], app)).toContain(output);
  }

  copyFileSync(join(ROOT, 'tests/consumer/types.ts'), join(app, 'types.ts'));
  const flags = [
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--types',
    'node',
    '--typeRoots',
    join(ROOT, 'node_modules/@types'),
  ];
  await succeed(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'types.ts'], app);

  const demo = start(join(app, 'node_modules/.bin/cutchoose'), ['demo', '--port', '0'], { cwd: app });
  onTestFinished(() => void demo.child.kill());
  const [url] = await demo.prints('stdout', /http:\S+/);
  expect(await (await fetch(url)).text()).toContain('Compute together');
});
