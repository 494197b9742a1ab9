// A function of your own: a sale at the midpoint, if the buyer offers enough, and otherwise no hint of a price.
import { defineCircuit, runLocal, uint } from 'cutchoose';

const circuit = await defineCircuit({
  inputs: { alice: { asked: uint(32) }, bob: { offered: uint(32) } },
  compute({ asked, offered }) {
    const deal = offered.ge(asked);
    return { deal, price: deal.select(asked.add(offered.sub(asked).shr(1)), 0) };
  },
});
const { bob } = await runLocal({ circuit, inputs: { asked: 100, offered: 120 } });
console.log(bob.outputs);
