// Compiled under `strict` against the packed package, and never run. It shows what TypeScript infers.
import { type Circuit, array, bool, bytes, circuits, connect, estimate, int, parseCircuit, runLocal } from 'cutchoose';
import { cheat, cheatLocally } from 'cutchoose/lab';
import { createRelay } from 'cutchoose/server';

const { url: relay } = await createRelay({ port: 0 });
const alice = await connect({ relay, code: 'room-secret', party: 'alice' });
const aes = await circuits.aes128();

(await alice.run({ circuit: aes, inputs: { key: '00' }, protocol: 'hke' })).outputs.ciphertext satisfies Uint8Array;
(await runLocal({ circuit: await circuits.greaterThan(8), inputs: { a: 1, b: 2n } })).bob.outputs
  .result satisfies boolean;
(await (await circuits.add(8)).evaluate({ a: '1', b: 2 })).result satisfies bigint;
(await estimate({ circuit: aes })).bytes satisfies number;

(await cheat(alice, { circuit: aes, inputs: { key: '00' }, cheats: [] })).outputs.ciphertext satisfies Uint8Array;
await cheatLocally({
  circuit: aes,
  inputs: { key: '00', block: '00' },
  // @ts-expect-error A probe needs its bit.
  cheats: [{ kind: 'probe-bit', circuits: [0] }],
});
const trial = await cheatLocally({ circuit: aes, inputs: { key: '00', block: '00' }, cheats: [] });
(trial.outcome === 'caught' ? trial.error.message : trial.report.protocol) satisfies string;

(await alice.choose({ choices: [0, true], maxBytes: 8 })).messages satisfies BufferSource[];
// @ts-expect-error Messages are bytes.
await alice.offer({ pairs: [['a', 'b']], maxBytes: 8 });

// @ts-expect-error The block is Bob's.
await alice.run({ circuit: aes, inputs: { key: '00', block: '00' } });
// @ts-expect-error The key is missing.
await alice.run({ circuit: aes });
// @ts-expect-error A number is not bytes.
await alice.run({ circuit: aes, inputs: { key: 5 } });
// @ts-expect-error There is no such protocol.
await alice.run({ circuit: aes, inputs: { key: '00' }, protocol: 'rot13' });
// @ts-expect-error Alice does not learn it.
void (await alice.run({ circuit: aes, inputs: { key: '00' }, reveal: 'bob' })).outputs.ciphertext;
// @ts-expect-error A link is paired or trusted, not both.
await connect({ transport: new MessageChannel().port1, code: 'room-secret', trusted: true, party: 'bob' });

for (const transport of [
  new WebSocket(relay),
  new MessageChannel().port1,
  new RTCPeerConnection().createDataChannel(''),
  new TransformStream(),
]) {
  await connect({ transport, trusted: true, party: 'bob' });
}

const plain = await parseCircuit('');
(await alice.run({ circuit: plain, inputs: { in0: 1 } })).outputs.out0 satisfies bigint;

const named = await parseCircuit('', {
  inputs: [{ name: 'votes', party: 'bob', type: array(bool, 3) }],
  outputs: [
    { name: 'scores', type: array(int(8), 2) },
    { name: 'tag', to: 'bob', type: bytes(4) },
  ],
});
const { outputs } = await alice.run({ circuit: named });
outputs.scores satisfies bigint[];
// @ts-expect-error The tag is Bob's.
void outputs.tag;

[aes, plain, named] satisfies Circuit[];
