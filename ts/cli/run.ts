// `cutchoose run`: one party, from a terminal.
import { type Command, Option } from 'commander';
import { DEFAULT_PORT } from '../../server/listen.js';
import { type Audience, type BitOrder, type Party, type ProtocolId, connect, createCode, protocols } from '../index.js';
import { readComputation } from '../connection/computation.js';
import { HONEST } from '../connection/engine.js';
import { PARTIES, peerOf } from '../parties.js';
import { textOrFile } from './files.js';
import * as flag from './flags.js';
import { BUILT_IN_HELP, loadCircuit } from './load-circuit.js';
import { progressDisplay } from './progress.js';
import { formatCount, interruption } from './terminal.js';
import { type ValueFlags, printOutputs, readInputs } from './values.js';

interface Flags extends ValueFlags {
  party: Party;
  relay: string;
  code?: string;
  protocol: ProtocolId | 'auto';
  statisticalSecurity: number;
  reveal: Audience;
  bitOrder?: BitOrder;
  timeout: number;
  threads?: number;
  quiet?: boolean;
}

const EXAMPLE = `
Example, with \`cutchoose relay\` running:
  cutchoose run greaterThan:32 --party alice --input a=5000           # prints a code
  cutchoose run greaterThan:32 --party bob --input b=@salary.txt --code CODE`;

export function addRunCommand(program: Command): void {
  const semiHonest = protocols.filter(({ security }) => security === 'semi-honest').map(({ id }) => id);
  program
    .command('run')
    .description('compute a circuit as one party; the other can be a terminal, a program or a browser tab')
    .argument('<circuit>', flag.CIRCUIT_HELP)
    .addOption(new Option('--party <party>', 'your role').choices(PARTIES).makeOptionMandatory())
    .addOption(flag.inputFlag())
    .addOption(flag.inputsFileFlag())
    .addOption(
      new Option('--code <code>', "the other party's code, or @FILE; without it, a new one is made").env(
        'CUTCHOOSE_CODE',
      ),
    )
    .addOption(
      new Option('--relay <url>', 'where the parties meet')
        .env('CUTCHOOSE_RELAY')
        .default(`ws://localhost:${DEFAULT_PORT}`),
    )
    .addOption(
      new Option(
        flag.PROTOCOL_FLAG,
        `auto is the fastest that is proven against a cheater; unsafe against one: ${semiHonest.join(', ')}`,
      )
        .choices(['auto', ...protocols.map(({ id }) => id)])
        .default('auto'),
    )
    .addOption(flag.securityFlag())
    .addOption(flag.revealFlag('who learns the outputs').default('both'))
    .addOption(flag.bitOrderFlag())
    .option('--timeout <seconds>', "how long to bear the other party's absence or silence", flag.wholeNumber(1), 600)
    .addOption(flag.threadsFlag('the most workers to use; by default one for each core'))
    .option('-q, --quiet', 'show no progress')
    .addOption(flag.hexFlag())
    .addOption(flag.jsonFlag())
    .addHelpText('after', `${BUILT_IN_HELP}\n${EXAMPLE}`)
    .action(run);
}

async function run(spec: string, flags: Flags): Promise<void> {
  const { party, relay, protocol, statisticalSecurity, reveal, threads } = flags;
  const say = (text: string): void => (flags.quiet ? undefined : console.error(text));
  const circuit = await loadCircuit(spec, flags.bitOrder);
  const options = { circuit, inputs: await readInputs(circuit, flags), protocol, statisticalSecurity, reveal, threads };
  // A mistake shows now, and not after the other party has arrived.
  readComputation(options, party, Infinity, HONEST);

  const code = flags.code === undefined ? createCode() : await textOrFile(flags.code);
  if (flags.code === undefined) console.error(`Give this code to ${peerOf(party)}, and to nobody else: ${code}`);
  say(`Waiting for ${peerOf(party)}…`);
  const signal = interruption();
  const connection = await connect({ relay, code, party, signal, timeoutMs: 1000 * flags.timeout });

  const display = progressDisplay();
  try {
    const running = connection.run({ ...options, signal, onProgress: flags.quiet ? undefined : display.show });
    const { outputs, report } = await running.finally(display.stop);
    const { wallMs, bytesSent, bytesReceived } = report.total;
    say(
      `${report.protocol} took ${formatCount(wallMs)} ms, sent ${formatCount(bytesSent)} bytes and received ${formatCount(bytesReceived)}.`,
    );
    if (report.circuits?.some(({ fate }) => fate === 'outvoted'))
      say(`${peerOf(party)} sent bad circuits, which did not count. Do not let on: that may tell a bit of your input.`);
    if (Object.keys(outputs).length === 0) say(`Only ${peerOf(party)} learns the result.`);
    printOutputs(circuit, outputs, flags, { report });
  } finally {
    await connection.close();
  }
}
