// Encrypts a file in AES counter mode, under a key that neither party holds: node counter-mode.mjs [FILE]
import { createDecipheriv, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { bytes, call, circuits, defineCircuit, runBatchLocal } from 'cutchoose';

const file = await readFile(process.argv[2] ?? new URL(import.meta.url));
const aes = await circuits.aes128();
const circuit = await defineCircuit({
  inputs: { alice: { aliceShare: bytes(16) }, bob: { bobShare: bytes(16) }, public: { counter: bytes(16) } },
  compute: ({ aliceShare, bobShare, counter }) => ({
    pad: call(aes, { key: aliceShare.xor(bobShare), block: counter }).ciphertext,
  }),
  reveal: { pad: 'bob' },
});

// The counters are public, so Alice sees that Bob asks for no pad of an earlier file. He alone has the file.
const [aliceShare, bobShare, nonce] = [randomBytes(16), randomBytes(16), randomBytes(12)];
const counter = Array.from({ length: Math.ceil(file.length / 16) || 1 }, (_, index) => {
  const block = Buffer.concat([nonce], 16);
  block.writeUInt32BE(index, 12);
  return block;
});
// Each share goes in once, so neither party can change the key from one block to the next.
const { bob } = await runBatchLocal({
  circuit,
  inputs: { aliceShare, bobShare, counter },
  shared: ['aliceShare', 'bobShare'],
});
const encrypted = file.map((byte, index) => byte ^ bob.outputs[index >> 4].pad[index % 16]);

// Only this demonstration has both shares, and so can check the result.
const key = aliceShare.map((byte, index) => byte ^ bobShare[index]);
const decrypted = createDecipheriv('aes-128-ctr', key, counter[0]).update(encrypted);
console.log(`Encrypted ${file.length} bytes. They decrypt to the file: ${decrypted.equals(file)}`);
