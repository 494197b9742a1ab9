// The other end of in_node.rs: an input is a line of hex, and the answer one byte that stands for how it fared.
const { createHash } = require('node:crypto');
const { createInterface } = require('node:readline');
const { fuzz } = require(`./${process.argv[2]}.cjs`);

async function serve() {
  for await (const line of createInterface({ input: process.stdin })) {
    const kind = (await fuzz(Buffer.from(line, 'hex'))).replace(/\d+|“.*?”/g, '');
    process.stdout.write(createHash('sha256').update(kind).digest().subarray(0, 1));
  }
}

serve();
