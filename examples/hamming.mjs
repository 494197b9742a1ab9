// How alike two secret fingerprints are.
import { circuits, runLocal } from 'cutchoose';

const inputs = { a: 0xf0f0f0f0f0f0f0f0n, b: 0xf0f1f0f3f0f7f0ffn };
const { bob } = await runLocal({ circuit: await circuits.hammingDistance(64), inputs });
console.log(`They differ in ${bob.outputs.distance} bits`);
