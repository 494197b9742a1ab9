// Measures one circuit under one protocol: two new processes, a real relay, and a new connection for each run.
import { isDeepStrictEqual } from 'node:util';
import type { CaseResult } from '../../../results/format.js';
import { type Subject, summarise } from '../../../results/summarise.js';
import { describeLink } from '../../../results/words.js';
import { createRelay } from '../../../server/index.js';
import { inputsOf, outputsOf } from '../../circuit/circuit.js';
import { CutChooseError } from '../../errors.js';
import { type Audience, type Party, createCode } from '../../index.js';
import { PARTIES, perParty } from '../../parties.js';
import { randomValues } from '../random-values.js';
import { PartyProcess, type Played } from './party-process.js';
import { startSlowLink } from './slow-link.js';
import type { Loaded } from './subjects.js';

export interface Case extends Subject, Loaded {
  statisticalSecurity: number;
  reveal: Audience;
  runs: number;
}

/** On a very slow link a heartbeat would wait behind the data for longer than the relay's usual patience. */
const HEARTBEAT_MS = 3_600_000;

async function both<T>(task: (party: Party) => Promise<T>): Promise<Record<Party, T>> {
  const [alice, bob] = await Promise.all([task('alice'), task('bob')]);
  return { alice, bob };
}

export async function measure(setting: Case): Promise<CaseResult> {
  const relay = await createRelay({ port: 0, heartbeatMs: HEARTBEAT_MS });
  const slowLink = describeLink(setting.link) ? await startSlowLink(relay.url, setting.link) : undefined;
  const processes = perParty(() => new PartyProcess());
  try {
    await both((party) => processes[party].order('load', setting.spec));
    // The first run is not timed: it lets the engine optimise the module.
    await runOnce(setting, processes, { alice: relay.url, bob: relay.url });
    const relays = { alice: relay.url, bob: (slowLink ?? relay).url };
    const runs: Record<Party, Played>[] = [];
    while (runs.length < setting.runs) runs.push(await runOnce(setting, processes, relays));
    return summarise(setting, runs);
  } finally {
    PARTIES.forEach((party) => processes[party].stop());
    slowLink?.close();
    await relay.close();
  }
}

async function runOnce(
  { spec, circuit, oracle, protocol, statisticalSecurity, reveal }: Case,
  processes: Record<Party, PartyProcess>,
  relays: Record<Party, string>,
): Promise<Record<Party, Played>> {
  const inputs = perParty((party) => randomValues(inputsOf(circuit, party)));
  const expected = await oracle({ ...inputs.alice, ...inputs.bob });

  const code = createCode();
  await both((party) => processes[party].order('connect', { relay: relays[party], code, party }));
  const played = await both((party) =>
    processes[party].order('run', { protocol: protocol.id, statisticalSecurity, reveal, inputs: inputs[party] }),
  );

  for (const party of PARTIES) {
    const due = Object.fromEntries(outputsOf(circuit, party, reveal).map(({ name }) => [name, expected[name]]));
    if (!isDeepStrictEqual(played[party].outputs, due)) {
      const message = `${protocol.id} gave ${party} a wrong output for ${spec}. This is a bug in cutchoose.`;
      throw new CutChooseError('MISMATCH', message);
    }
  }
  return played;
}
