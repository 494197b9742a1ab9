// `cutchoose bench`: the protocols side by side, phase by phase.
import { availableParallelism, cpus } from 'node:os';
import type { Command } from 'commander';
import { createRelay } from '../../../server/index.js';
import { requireOneOf } from '../../arguments.js';
import { invalidInput } from '../../errors.js';
import { type Audience, type ProtocolInfo, protocols } from '../../index.js';
import * as flag from '../flags.js';
import { loadCircuit } from '../load-circuit.js';
import { printJson } from '../terminal.js';
import { measure } from './measure.js';
import type { BenchResults, CaseResult } from './results.js';
import { formatCase, formatSummary } from './text.js';

interface Flags {
  protocol?: string[];
  runs: number;
  statisticalSecurity: number;
  reveal: Audience;
  json?: boolean;
}

const IDS = protocols.map(({ id }) => id);

export function addBenchCommand(program: Command): void {
  program
    .command('bench')
    .description('measure protocols between two processes over a relay, on random inputs, and verify every output')
    .argument('[circuits...]', flag.CIRCUIT_HELP.replace(' (- for stdin)', ''), ['add:32', 'multiply:32', 'aes128'])
    .option(
      flag.PROTOCOL_FLAG,
      `any of ${IDS.join(', ')}; by default all (repeatable, or with commas)`,
      flag.repeatable,
    )
    .option('-n, --runs <count>', 'timed runs of each case, after one to warm up', flag.wholeNumber(1), 5)
    .addOption(flag.securityFlag())
    .addOption(flag.revealFlag())
    .addOption(flag.jsonFlag())
    .action(bench);
}

function chosenProtocols(flags: string[] = IDS): ProtocolInfo[] {
  const ids = flags.flatMap((list) => list.split(',')).map((id) => requireOneOf(id.trim(), '--protocol', IDS));
  return ids.flatMap((id) => protocols.filter((protocol) => protocol.id === id));
}

async function bench(specs: string[], flags: Flags): Promise<void> {
  const { runs, statisticalSecurity, reveal, json } = flags;
  const chosen = chosenProtocols(flags.protocol);
  if (specs.includes('-'))
    throw invalidInput('Each party reads the circuit for itself, so give a file in place of stdin.');
  const loaded = await Promise.all(specs.map(async (spec) => ({ spec, circuit: await loadCircuit(spec) })));

  const relay = await createRelay({ port: 0 });
  const cases: CaseResult[] = [];
  try {
    for (const { spec, circuit } of loaded) {
      for (const protocol of chosen) {
        console.error(`Measuring ${spec} under ${protocol.id}…`);
        const result = await measure({ spec, circuit, protocol, statisticalSecurity, reveal, runs, relay: relay.url });
        cases.push(result);
        if (!json) console.log(formatCase(result));
      }
    }
  } finally {
    await relay.close();
  }

  const machine = {
    cpu: cpus()[0]?.model.trim() ?? 'an unknown processor',
    cores: availableParallelism(),
    node: process.versions.node,
  };
  const results: BenchResults = {
    format: 'cutchoose-bench',
    version: 1,
    date: new Date().toISOString(),
    machine,
    cases,
  };
  if (json) printJson(results);
  else console.log(formatSummary(results));
}
