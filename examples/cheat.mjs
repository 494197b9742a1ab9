// Alice garbles every circuit for another function, under a protocol that checks nothing and under one that does.
import { circuits, estimate } from 'cutchoose';
import { cheatLocally } from 'cutchoose/lab';

const circuit = await circuits.greaterThan(32);

for (const protocol of ['yao', 'lp-2010']) {
  const terms = { circuit, protocol, statisticalSecurity: 7, reveal: 'bob' };
  const { parameters } = await estimate(terms);
  const all = [...Array(parameters.circuits ?? 1).keys()];
  const { outcome, error } = await cheatLocally({
    ...terms,
    inputs: { a: 30_000, b: 47_500 },
    cheats: [{ kind: 'wrong-function', circuits: all }],
  });
  console.log(`${protocol}: ${outcome}${error ? ` by ${error.check}` : ''}`);
}
