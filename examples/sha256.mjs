// The SHA-256 of “abc”, of which Alice has “ab” and Bob “c”.
import { circuits, runLocal } from 'cutchoose';

const inputs = { a: Buffer.from('ab'), b: Buffer.from('c') };
const { bob } = await runLocal({ circuit: await circuits.sha256(2, 1), inputs });
console.log(Buffer.from(bob.outputs.digest).toString('hex'));
