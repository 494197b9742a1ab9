// Yao's millionaires' problem: who has more, with neither amount shown? Both parties run on this machine.
import { circuits, runLocal } from 'cutchoose';

const { alice } = await runLocal({
  circuit: await circuits.greaterThan(32),
  inputs: { a: 5_200_000, b: 4_750_000 },
});
console.log(`Alice has more: ${alice.outputs.result}`);
