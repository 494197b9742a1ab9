import { createHash } from 'node:crypto';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { circuits, defineCircuit, estimate, loadMaterial, protocols, uint } from 'cutchoose';
import { beforeEach, expect, test, vi } from 'vitest';
import { ROOT, scratch } from './support/command.js';
import { FIPS, connectBoth, failure, hex, resultsOf, runBoth, useRelay } from './support/fixtures.js';

const relay = useRelay();
const meet = () => connectBoth({ relay: relay.url });
const STAGED = protocols.filter(({ preprocesses }) => preprocesses).map(({ id }) => id);
/** The material of minimac is as large for one instance as for 960, so it has a small test of its own. */
const COMPACT = STAGED.filter((id) => id !== 'minimac');
const adder = await circuits.add(8);

let state;
beforeEach(() => {
  vi.stubEnv('CUTCHOOSE_STATE_DIR', (state = scratch()));
  return () => vi.unstubAllEnvs();
});

const preprocess = ({ alice, bob }, options = {}) =>
  Promise.all([alice, bob].map((end) => end.preprocess({ circuit: adder, protocol: 'gmw', ...options })));
const spend = ({ alice, bob }, [hers, his], circuit = adder, options = {}) => [
  alice.run({ circuit, inputs: { a: 200 }, material: hers, ...options }),
  bob.run({ circuit, inputs: { b: 100 }, material: his, ...options }),
];
const refusals = (runs) => Promise.all(runs.map((run) => failure(run).then(({ code, check }) => check ?? code)));

test.each(COMPACT)('%s: saved material serves AES on another connection, as estimated', async (protocol) => {
  const [circuit, folder] = [await circuits.aes128(), scratch()];
  const made = await preprocess(await meet(), { circuit, protocol });
  await Promise.all(made.map((material) => material.save(join(folder, material.party))));
  expect(statSync(join(folder, 'bob')).mode & 0o777).toBe(0o600);
  expect(made[0]).toMatchObject({ id: made[1].id, party: 'alice', protocol, circuitId: circuit.id });

  const { alice, bob } = await meet();
  const [hers, his] = await Promise.all([
    alice.run({ circuit, inputs: { key: FIPS.key }, material: await loadMaterial(join(folder, 'alice')) }),
    bob.run({ circuit, inputs: { block: FIPS.block }, material: await loadMaterial(await made[1].toBytes()) }),
  ]);
  expect([hex(hers.outputs.ciphertext), hex(his.outputs.ciphertext)]).toEqual([FIPS.ciphertext, FIPS.ciphertext]);
  const { setup, online } = (await estimate({ circuit, protocol })).preprocessed;
  expect([made[0].report.total.bytesSent, hers.report.total.bytesSent]).toEqual([
    setup.bytesSent.alice,
    online.bytesSent.alice,
  ]);
  expect(await Promise.all(made.map((material) => material.isSpent()))).toEqual([true, true]);

  // What is left of Alice's file is spent even where there is no record of that.
  vi.stubEnv('CUTCHOOSE_STATE_DIR', scratch());
  expect([
    statSync(join(folder, 'alice')).size < 400,
    await (await loadMaterial(join(folder, 'alice'))).isSpent(),
  ]).toEqual([true, true]);
});

test('discarding a copy holds, even if a run had the material and is called off', async () => {
  const parties = await meet();
  const [material] = await preprocess(parties);
  const copy = await loadMaterial(await material.toBytes());
  const waiting = parties.alice.run({ circuit: adder, inputs: { a: 1 }, material });
  await vi.waitUntil(() => copy.isSpent());
  await copy.discard();
  expect(await refusals([waiting, parties.bob.run({ circuit: adder, inputs: { b: 1 } })])).toEqual([
    'material-twin',
    'material-twin',
  ]);
  expect(await material.isSpent()).toBe(true);
});

test('material is recorded as spent before the first message, and no copy of it runs again', async () => {
  const parties = await meet();
  const made = await preprocess(parties);
  const copies = await Promise.all(made.map(async (material) => loadMaterial(await material.toBytes())));

  // Bob has not called yet, so Alice is stuck at her first message.
  const hers = parties.alice.run({ circuit: adder, inputs: { a: 200 }, material: made[0] });
  await vi.waitUntil(() => copies[0].isSpent());
  expect(readdirSync(join(state, 'spent-1'))).toEqual([`${made[0].id}-alice`]);
  expect(await resultsOf([hers, parties.bob.run({ circuit: adder, inputs: { b: 100 }, material: made[1] })])).toEqual([
    300n,
    300n,
  ]);

  for (const again of [made, copies])
    expect(await refusals(spend(parties, again))).toEqual(['material-spent', 'material-spent']);
  expect((await failure(made[0].toBytes())).check).toBe('material-spent');
  expect(await resultsOf(runBoth(parties, adder, 1, 2, { protocol: 'gmw' }))).toEqual([3n, 3n]);
});

test('of two runs that race for copies of one material, one wins', async () => {
  const [first, second] = [await meet(), await meet()];
  const made = await preprocess(first);
  const copy = await loadMaterial(await made[0].toBytes());
  const racing = [
    first.alice.run({ circuit: adder, inputs: { a: 1 }, material: made[0] }),
    second.alice.run({ circuit: adder, inputs: { a: 2 }, material: copy }),
  ];
  const [loser, check] = await Promise.race(racing.map((run, index) => run.catch(({ check }) => [index, check])));
  expect(check).toBe('material-spent');
  const his = [first, second][1 - loser].bob.run({ circuit: adder, inputs: { b: 10 }, material: made[1] });
  expect(await resultsOf([racing[1 - loser], his])).toEqual(Array(2).fill(BigInt(12 - loser)));
});

test('material for something else is refused by name, and is not lost', async () => {
  const parties = await meet();
  const [made, others] = [await preprocess(parties), await preprocess(parties)];
  const mismatch = ['material-mismatch', 'material-mismatch'];
  expect(await refusals(spend(parties, made.toReversed()))).toEqual(mismatch);
  expect(await refusals(spend(parties, made, await circuits.multiply(8)))).toEqual(mismatch);
  for (const options of [{ protocol: 'aby' }, { protocol: 'auto' }, { reveal: 'bob' }, { statisticalSecurity: 41 }])
    expect(await refusals(spend(parties, made, adder, options))).toEqual(mismatch);
  for (const pair of [
    [made[0], others[1]],
    [made[0], undefined],
  ])
    expect(await refusals(spend(parties, pair, adder, { protocol: 'gmw' }))).toEqual([
      'material-twin',
      'material-twin',
    ]);
  expect(await resultsOf(spend(parties, made))).toEqual([300n, 300n]);
});

test('a run that the other party declines leaves the material unspent', async () => {
  const { alice, bob } = await meet();
  const made = await preprocess({ alice, bob });
  const runs = [
    alice.run({ circuit: adder, inputs: { a: 1 }, material: made[0] }),
    bob.run({ circuit: adder, inputs: { b: 256 }, material: made[1] }),
  ];
  expect(await refusals(runs)).toEqual(['INVALID_INPUT', 'INVALID_INPUT']);
  expect(await resultsOf(spend({ alice, bob }, made))).toEqual([300n, 300n]);
});

test('any change to the bytes is refused by name', async () => {
  const parties = await meet();
  const [made, twin] = await preprocess(parties);
  const bytes = Buffer.from(await made.toBytes());
  const check = async (changed) => (await failure(loadMaterial(changed))).check;
  for (let place = 0; place < bytes.length; place++) {
    expect(await check(bytes.with(place, bytes[place] ^ 4))).toBe('material-damaged');
    expect(await check(bytes.subarray(0, place))).toBe('material-damaged');
  }

  const resealed = (edit) => {
    const content = Buffer.from(edit(bytes.subarray(0, -32).toString('latin1')), 'latin1');
    return Buffer.concat([content, createHash('sha256').update(content).digest()]);
  };
  expect(await check(resealed((text) => text.replace('\n\x01', '\n\x02')))).toBe('material-version');
  expect(await check(resealed((text) => text.replace('"wireVersion":1', '"wireVersion":2')))).toBe('material-version');
  expect(await check(resealed((text) => text.replace(/"id":".{3}/, '"id":"../')))).toBe('material-damaged');
  const longer = await loadMaterial(resealed((text) => `${text}!`));
  expect(await refusals(spend(parties, [longer, twin]))).toEqual(['material-damaged', 'INVALID_INPUT']);
});

test('saving replaces nothing, and discarding deletes only its own copies', async () => {
  const [[material], folder] = [await preprocess(await meet()), scratch({ taken: 'mine' })];
  expect((await failure(material.save(join(folder, 'taken')))).message).toContain('exists already');
  for (const name of ['kept', 'replaced']) await material.save(join(folder, name));
  writeFileSync(join(folder, 'replaced'), 'new');
  const copy = await loadMaterial(join(folder, 'kept'));
  await material.discard();
  expect([readdirSync(folder).sort(), await copy.isSpent()]).toEqual([['replaced', 'taken'], true]);
  for (const source of [folder, join(folder, 'kept'), '', 7])
    expect((await failure(loadMaterial(source))).code).toBe('INVALID_INPUT');
});

test.each(['unwritable', 'relative'])('if the folder of the record is %s, nothing runs', async (fault) => {
  const parties = await meet();
  const made = await preprocess(parties);
  vi.stubEnv('CUTCHOOSE_STATE_DIR', fault === 'relative' ? 'state' : join(scratch({ file: '' }), 'file'));
  const errors = await Promise.all(spend(parties, made).map(failure));
  expect(errors.some(({ code, message }) => code === 'UNSUPPORTED' && message.includes('CUTCHOOSE_STATE_DIR'))).toBe(
    true,
  );
});

test('preprocess refuses a protocol without it, inputs, and material that would be too large', async () => {
  const { alice } = await meet();
  expect((await failure(alice.preprocess({ circuit: adder, protocol: 'hke' }))).message).toContain('tinytables');
  expect((await failure(alice.preprocess({ circuit: adder, inputs: { a: 1 } }))).code).toBe('INVALID_INPUT');
  expect((await failure(alice.preprocess({ circuit: await circuits.multiply(1024) }))).code).toBe('LIMIT_EXCEEDED');
});

// These files were stored by the first version of the format, and must go on working. They hide nothing.
test.each(COMPACT)('stored material for %s still runs, with a public input', async (protocol) => {
  const circuit = await defineCircuit({
    inputs: { alice: { a: uint(8) }, bob: { b: uint(8) }, public: { c: uint(8) } },
    compute: ({ a, b, c }) => ({
      result: a
        .mul(b)
        .max(c)
        .xor(a.slice(5).lookup(uint(8), [1, 2, 3, 5, 8, 13, 21, 34])),
    }),
  });
  const parties = await meet();
  const pathOf = (party) => join(ROOT, `tests/stored/material-1-${protocol}-${party}`);
  const runs = Object.entries({ alice: { a: 201 }, bob: { b: 7 } }).map(async ([party, inputs]) =>
    parties[party].run({
      circuit,
      inputs: { ...inputs, c: 100 },
      material: await loadMaterial(readFileSync(pathOf(party))),
    }),
  );
  const expected = BigInt(Math.max((201 * 7) % 256, 100) ^ 21);
  expect(await resultsOf(runs)).toEqual([expected, expected]);
});

test('stored material for a batch under minimac still runs', async () => {
  const circuit = await defineCircuit({
    inputs: { alice: { a: uint(1) }, bob: { b: uint(1) }, public: { c: uint(1) } },
    compute: ({ a, b, c }) => ({ result: a.and(b).xor(c) }),
  });
  const parties = await meet();
  const runs = Object.entries({ alice: { a: 1 }, bob: { b: [0, 1, 1] } }).map(async ([party, inputs]) => {
    const material = await loadMaterial(readFileSync(join(ROOT, `tests/stored/material-1-minimac-${party}`)));
    return parties[party].runBatch({ circuit, shared: ['a'], inputs: { ...inputs, c: [1, 1, 0] }, material });
  });
  for (const { outputs } of await Promise.all(runs)) expect(outputs.map(({ result }) => result)).toEqual([1n, 0n, 1n]);
});
