import { circuits, estimate, protocols } from 'cutchoose';
import { expect, test } from 'vitest';
import { cutchoose, scratch } from './support/command.js';

test('it measures every protocol, phase by phase and party by party', async () => {
  const { stdout } = await cutchoose('bench add:4 --runs 2 --statistical-security 3 --json').ended;
  const { cases } = JSON.parse(stdout);
  expect(cases.map(({ protocol }) => protocol)).toEqual(protocols.map(({ id }) => id));
  for (const { protocol, runs, bytes, parties } of cases) {
    const predicted = await estimate({ circuit: await circuits.add(4), protocol, statisticalSecurity: 3 });
    expect([runs, bytes]).toEqual([2, predicted.bytes]);
    expect(parties.bob.phases.map(({ bytesReceived }) => bytesReceived)).toEqual(
      predicted.phases.map(({ bytesSent }) => bytesSent.alice),
    );
  }
});

test('it takes a circuit file, and prints the thesis’s table', async () => {
  const cwd = scratch({ 'and.txt': '1 3\n1 1 1\n2 1 0 1 2 AND' });
  const { status, stdout } = await cutchoose('bench and.txt -p yao -n 1 --reveal bob', { cwd }).ended;
  expect(status).toBe(0);
  expect(stdout).toMatch(/Phase.*CPU.*Wall.*Bytes sent.*Bytes received[^]*alice[^]*TOTAL[^]*bob[^]*TOTAL/);
});
