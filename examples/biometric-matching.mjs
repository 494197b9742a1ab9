import { circuits, runLocal } from 'cutchoose';

const database = [
  [12, 40, 7, 99],
  [80, 21, 63, 5],
  [33, 33, 90, 18],
];
// aby is semi-honest. It multiplies on arithmetic shares, and compares on garbled labels.
const circuit = await circuits.biometricMatching(3, 4);
const { bob } = await runLocal({ circuit, inputs: { database, sample: [81, 20, 65, 5] }, protocol: 'aby' });
console.log(`The nearest entry is at a squared distance of ${bob.outputs.distance}`);
