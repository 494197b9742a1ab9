// Bob reads one message of each pair. Alice does not learn which, and he learns nothing of the others.
import { connect, createCode } from 'cutchoose';
import { createRelay } from 'cutchoose/server';

const relay = await createRelay({ port: 0 });
const code = createCode();
const [alice, bob] = await Promise.all(['alice', 'bob'].map((party) => connect({ relay: relay.url, code, party })));

const pairs = [
  ['north', 'south'],
  ['at dawn', 'at dusk'],
].map((pair) => pair.map((words) => new TextEncoder().encode(words)));

const [, { messages }] = await Promise.all([
  alice.offer({ pairs, maxBytes: 16 }),
  bob.choose({ choices: [1, 0], maxBytes: 16 }),
]);
console.log(messages.map((message) => new TextDecoder().decode(message)).join(' '));

await Promise.all([alice.close(), bob.close()]);
await relay.close();
