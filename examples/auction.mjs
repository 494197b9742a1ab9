// A sealed-bid auction: two brokers hold three bids each, and learn only who won and the price.
import { circuits, runLocal } from 'cutchoose';

const circuit = await circuits.auction(3, 16);
const { bob } = await runLocal({ circuit, inputs: { a: [120, 340, 90], b: [310, 150, 275] } });
console.log(`Bid ${bob.outputs.winner} wins, and pays ${bob.outputs.price}`);
