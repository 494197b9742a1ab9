import { circuits, runLocal } from 'cutchoose';

const inputs = { a: [7781, 15, 1042, 90_210], b: [3, 1042, 555, 7781] };
const { bob } = await runLocal({ circuit: await circuits.listIntersection(4), inputs, protocol: 'aby' });
const { count, elements } = bob.outputs;
console.log(`Bob learns that both have ${elements.slice(0, Number(count)).join(', ')}`);
