// Alice has a key and Bob a block; they meet through a relay, and only Bob gets the ciphertext.
// In an application, each call to `play` is on a machine or in a tab of its own.
import { circuits, connect, createCode } from 'cutchoose';
import { createRelay } from 'cutchoose/server';

const relay = await createRelay({ port: 0 });
const code = createCode();

async function play(party, inputs) {
  const connection = await connect({ relay: relay.url, code, party });
  try {
    return await connection.run({ circuit: await circuits.aes128(), inputs, reveal: 'bob' });
  } finally {
    await connection.close();
  }
}

const [, { outputs, report }] = await Promise.all([
  play('alice', { key: '000102030405060708090a0b0c0d0e0f' }),
  play('bob', { block: '00112233445566778899aabbccddeeff' }),
]);
console.log(Buffer.from(outputs.ciphertext).toString('hex'));
console.table(report.phases);
await relay.close();
