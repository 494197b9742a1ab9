// The example of FIPS-197, under a key that is split so that neither party holds it.
import { randomBytes } from 'node:crypto';
import { circuits, runLocal } from 'cutchoose';

const bobShare = randomBytes(16);
const aliceShare = Buffer.from('000102030405060708090a0b0c0d0e0f', 'hex').map((byte, index) => byte ^ bobShare[index]);
const inputs = { aliceShare, bobShare, block: '00112233445566778899aabbccddeeff' };
const { bob } = await runLocal({ circuit: await circuits.sharedKeyAes128(), inputs });
console.log(Buffer.from(bob.outputs.ciphertext).toString('hex'));
