// `cutchoose bench`: the protocols side by side, phase by phase.
import { availableParallelism, cpus } from 'node:os';
import type { Command } from 'commander';
import { type CaseResult, type Link, type Results, stamp } from '../../../results/format.js';
import { thesisAudience } from '../../../results/thesis.js';
import { describeLink } from '../../../results/words.js';
import { requireOneOf } from '../../arguments.js';
import { invalidInput } from '../../errors.js';
import { type Audience, protocols } from '../../index.js';
import * as flag from '../flags.js';
import { printJson } from '../terminal.js';
import { EXPERIMENTS, type Experiment, type ExperimentName } from './experiments.js';
import { type Case, measure } from './measure.js';
import { prepareOutput } from './output.js';
import { loadSubject } from './subjects.js';
import { formatCase, formatSummary } from './text.js';

interface Flags {
  protocol?: string[];
  experiment?: string[];
  runs: number;
  statisticalSecurity: number;
  reveal?: Audience;
  latency?: number;
  bandwidth?: number;
  output?: string[];
  json?: boolean;
}

const IDS = protocols.map(({ id }) => id);
const NAMES = Object.keys(EXPERIMENTS) as ExperimentName[];

export function addBenchCommand(program: Command): void {
  const circuits = flag.CIRCUIT_HELP.replace(' or a circuit file (- for stdin)', ' dot:BITSxBITS, or a circuit file');
  const list = '(repeatable, or with commas)';
  program
    .command('bench')
    .description('measure protocols between two processes over a relay, on random inputs, and verify every output')
    .argument('[circuits...]', `${circuits}; by default those of the thesis`)
    .option(flag.PROTOCOL_FLAG, `any of ${IDS.join(', ')}; by default all ${list}`, flag.repeatable)
    .option('-e, --experiment <name>', `any of ${NAMES.join(', ')}, or all ${list}`, flag.repeatable)
    .option('-n, --runs <count>', 'timed runs of each case, after one to warm up', flag.wholeNumber(1), 5)
    .addOption(flag.securityFlag())
    .addOption(flag.revealFlag('who learns the outputs; by default bob, and under hke both, as in the thesis'))
    .option('--latency <ms>', 'delay the link by so much in each direction', flag.decimal(0, 10_000))
    .option('--bandwidth <Mbit/s>', 'limit the link to so much in each direction', flag.decimal(0.01, 100_000))
    .option('-o, --output <file>', 'also write a .json, .csv or .html report (repeatable)', flag.repeatable)
    .addOption(flag.jsonFlag())
    .action(bench);
}

function chosen<T extends string>(lists: string[], name: string, allowed: readonly T[]): T[] {
  const items = lists
    .flatMap((list) => list.split(','))
    .map((item) => requireOneOf(item.trim(), name, [...allowed, 'all']));
  return [...new Set(items.flatMap((item) => (item === 'all' ? allowed : [item])))];
}

async function planCases(specs: string[], flags: Flags): Promise<Case[]> {
  if (specs.includes('-'))
    throw invalidInput('Each party reads the circuit for itself, so give a file in place of stdin.');
  const ids = chosen(flags.protocol ?? ['all'], '--protocol', IDS);
  const names = chosen(flags.experiment ?? (specs.length > 0 ? [] : ['thesis']), '--experiment', NAMES);
  const experiments: Experiment[] = [{ specs }, ...names.map((name) => EXPERIMENTS[name])];

  // Keyed, because two experiments may share a case.
  const cases = new Map<string, Case>();
  for (const experiment of experiments) {
    const link: Link = {
      latencyMs: flags.latency ?? experiment.link?.latencyMs,
      megabitsPerSecond: flags.bandwidth ?? experiment.link?.megabitsPerSecond,
    };
    for (const spec of experiment.specs) {
      const loaded = await loadSubject(spec);
      for (const protocol of ids.flatMap((id) => protocols.filter((protocol) => protocol.id === id))) {
        const { runs, statisticalSecurity, reveal = thesisAudience(protocol.id) } = flags;
        const setting = { spec, ...loaded, protocol, link, runs, statisticalSecurity, reveal };
        cases.set(JSON.stringify([spec, protocol.id, link]), setting);
      }
    }
  }
  return [...cases.values()];
}

function stamped(cases: CaseResult[]): Results {
  return stamp(
    { cpu: cpus()[0]?.model.trim(), cores: availableParallelism(), engine: `Node ${process.versions.node}` },
    cases,
  );
}

async function bench(specs: string[], flags: Flags): Promise<void> {
  const writers = await Promise.all((flags.output ?? []).map(prepareOutput));
  const planned = await planCases(specs, flags);
  const cases: CaseResult[] = [];
  for (const setting of planned) {
    const what = [`${setting.spec} under ${setting.protocol.id}`, describeLink(setting.link)]
      .filter(Boolean)
      .join(', ');
    console.error(`Measuring ${what} (${cases.length + 1} of ${planned.length})…`);
    const result = await measure(setting);
    cases.push(result);
    if (!flags.json) console.log(formatCase(result));
    // After every case, so that a benchmark that is stopped keeps what it has.
    for (const write of writers) await write(stamped(cases));
  }
  if (flags.json) printJson(stamped(cases));
  else console.log(formatSummary(stamped(cases)));
}
