// A TCP proxy on loopback that delays and throttles. One party reaches the relay through it, so everything between the
// parties crosses it once.
import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from '../../../results/format.js';
import { serially } from '../../waiting.js';

export interface Proxy {
  url: string;
  close: () => void;
}

export async function startSlowLink(relay: string, link: Link): Promise<Proxy> {
  const { hostname, port } = new URL(relay);
  const stopped = new AbortController();
  const options = { noDelay: true, allowHalfOpen: true, signal: stopped.signal };
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    const far = connect({ ...options, host: hostname, port: Number(port) });
    far.on('error', () => near.destroy());
    near.on('error', () => far.destroy());
    carry(near, far, link);
    carry(far, near, link);
  });
  await once(server.listen({ host: hostname, port: 0, signal: stopped.signal }), 'listening');
  return { url: `ws://${hostname}:${(server.address() as AddressInfo).port}`, close: () => stopped.abort() };
}

/** What is under way needs no bound here, since the parties' own flow control is one. */
function carry(from: Socket, to: Socket, { latencyMs = 0, megabitsPerSecond = Infinity }: Link): void {
  const inOrder = serially();
  let busyUntil = 0;

  function deliver(bytes: number, action: () => void): void {
    busyUntil = Math.max(busyUntil, performance.now()) + (8 * bytes) / (1000 * megabitsPerSecond);
    const arrival = busyUntil + latencyMs;
    void inOrder(async () => {
      if (arrival > performance.now()) await sleep(Math.ceil(arrival - performance.now()), undefined, { ref: false });
      if (to.writable) action();
    });
  }
  from.on('data', (chunk: Buffer) => deliver(chunk.length, () => to.write(chunk)));
  from.on('end', () => deliver(0, () => to.end()));
}
