// Measures one circuit under one protocol: two new processes, a real relay, and a new connection for each run.
import { isDeepStrictEqual } from 'node:util';
import { inputsOf } from '../../circuit/circuit.js';
import { CutChooseError } from '../../errors.js';
import { type Audience, type Circuit, type Party, type ProtocolInfo, createCode } from '../../index.js';
import { PARTIES, includes, perParty } from '../../parties.js';
import { totalBits } from '../../values/encode.js';
import { randomValues } from '../random-values.js';
import { expectedOutputs } from './oracle.js';
import { PartyProcess, type Sample } from './party-process.js';
import type { CaseResult } from './results.js';
import { spread, summarise } from './summarise.js';

export interface Case {
  spec: string;
  circuit: Circuit;
  protocol: ProtocolInfo;
  statisticalSecurity: number;
  reveal: Audience;
  runs: number;
  relay: string;
}

async function both<T>(task: (party: Party) => Promise<T>): Promise<Record<Party, T>> {
  const [alice, bob] = await Promise.all([task('alice'), task('bob')]);
  return { alice, bob };
}

export async function measure(setting: Case): Promise<CaseResult> {
  const { spec, circuit, protocol, runs } = setting;
  const processes = perParty(() => new PartyProcess());
  try {
    await both((party) => processes[party].order('load', spec));
    // The first run is not timed: it lets the engine optimise the module.
    const { alice: first } = await runOnce(setting, processes);
    const samples: Record<Party, Sample>[] = [];
    while (samples.length < runs) samples.push(await runOnce(setting, processes));
    return {
      circuit: spec,
      andGates: circuit.stats.andGates,
      inputBits: perParty((party) => totalBits(inputsOf(circuit, party))),
      outputBits: totalBits(circuit.outputs),
      protocol: protocol.id,
      security: protocol.security,
      proven: protocol.proven,
      parameters: first.report.parameters,
      runs,
      wallMs: spread(samples.map(({ alice, bob }) => Math.max(alice.elapsedMs, bob.elapsedMs))),
      bytes: spread(samples.map(({ alice: { report } }) => report.total.bytesSent + report.total.bytesReceived)).median,
      parties: perParty((party) => summarise(samples.map((sample) => sample[party]))),
    };
  } finally {
    PARTIES.forEach((party) => processes[party].stop());
  }
}

async function runOnce(setting: Case, processes: Record<Party, PartyProcess>): Promise<Record<Party, Sample>> {
  const { spec, circuit, protocol, statisticalSecurity, reveal, relay } = setting;
  const inputs = perParty((party) => randomValues(inputsOf(circuit, party)));
  const expected = await expectedOutputs(spec, circuit, { ...inputs.alice, ...inputs.bob });

  const code = createCode();
  await both((party) => processes[party].order('connect', { relay, code, party }));
  const samples = await both((party) =>
    processes[party].order('run', { protocol: protocol.id, statisticalSecurity, reveal, inputs: inputs[party] }),
  );

  for (const party of PARTIES) {
    const due = circuit.outputs.filter(({ to }) => includes(to, party) && includes(reveal, party));
    if (!isDeepStrictEqual(samples[party].outputs, Object.fromEntries(due.map(({ name }) => [name, expected[name]])))) {
      throw new CutChooseError(
        'MISMATCH',
        `${protocol.id} gave ${party} a wrong output for ${spec}. This is a bug in cutchoose.`,
      );
    }
  }
  return samples;
}
