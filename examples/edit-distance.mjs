// How many edits lie between two secret words.
import { circuits, runLocal } from 'cutchoose';

const [a, b] = ['kitten', 'sitting'].map((word) => new TextEncoder().encode(word));
const { bob } = await runLocal({ circuit: await circuits.levenshtein(a.length, b.length), inputs: { a, b } });
console.log(`kitten to sitting: ${bob.outputs.distance}`);
