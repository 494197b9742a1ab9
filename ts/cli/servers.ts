// `cutchoose relay` and `cutchoose demo`: the commands that serve until they are stopped.
import { once } from 'node:events';
import type { Command } from 'commander';
import { createRelay } from '../../server/index.js';
import { DEFAULT_HOST, DEFAULT_PORT } from '../../server/listen.js';
import { startDemo } from './demo/server.js';
import { jsonFlag, wholeNumber } from './flags.js';
import { interruption } from './terminal.js';

interface Flags {
  host: string;
  port?: number;
  json?: boolean;
}

export function addServerCommands(program: Command): void {
  const add = (name: string, description: string, action: (flags: Flags) => Promise<void>): Command =>
    program
      .command(name)
      .description(description)
      .option('--host <address>', 'the address to listen on; 0.0.0.0 lets other machines in', DEFAULT_HOST)
      .option('--port <port>', `by default ${DEFAULT_PORT}; 0 picks a free one`, wholeNumber(0, 65_535))
      .addOption(jsonFlag())
      .action(action);
  add('demo', 'serve a page on which two tabs compute together, with a relay and a Node party', demo);
  add('relay', 'start a relay, through which parties meet; it sees only ciphertext', relay);
}

async function relay({ host, port, json }: Flags): Promise<void> {
  const stopped = once(interruption(), 'abort');
  const relay = await createRelay({ host, port });
  console.log(json ? JSON.stringify({ url: relay.url }) : `Relay listening at ${relay.url}`);
  await stopped;
  await relay.close();
}

async function demo({ host, port, json }: Flags): Promise<void> {
  const stopped = once(interruption(), 'abort');
  const { url, relay, close } = await startDemo(host, port);
  console.log(
    json
      ? JSON.stringify({ url, relay })
      : `\n  Open ${url} in two tabs.\n\n  The relay is at ${relay}. Ctrl-C stops both.\n`,
  );
  if (host !== DEFAULT_HOST && host !== 'localhost') {
    console.error('Browsers on other machines can use the page only over https, so put a TLS proxy in front of it.');
  }
  await stopped;
  await close();
}
