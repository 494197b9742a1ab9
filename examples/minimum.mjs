// The lowest price in two secret lists.
import { circuits, runLocal } from 'cutchoose';

const inputs = { a: [830, 415, 990, 602], b: [512, 388, 745, 460] };
const { bob } = await runLocal({ circuit: await circuits.minimum(4, 16), inputs });
console.log(`The lowest price is ${bob.outputs.minimum}`);
