// The hours at which two people are both free, and no more of their calendars.
import { circuits, runLocal } from 'cutchoose';

const hours = Array.from({ length: 24 }, (_, hour) => hour);
const [a, b] = [
  [9, 11, 15],
  [11, 12, 15, 16],
].map((free) => hours.map((hour) => free.includes(hour)));
const { bob } = await runLocal({ circuit: await circuits.setIntersection(24), inputs: { a, b } });
console.log(`Both are free at ${hours.filter((hour) => bob.outputs.intersection[hour]).join(', ')}`);
