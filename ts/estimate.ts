import { requireOptions } from './arguments.js';
import { BATCH_OPTIONS, type BatchOptions } from './circuit/batch.js';
import type { Circuit } from './circuit/circuit.js';
import { HONEST, engineFor } from './connection/engine.js';
import type { ControlOptions } from './connection/request.js';
import type { Plan, Terms } from './core/messages.js';
import { askCore } from './core/pool.js';
import { type Party, perParty } from './parties.js';
import { type Heading, type ProtocolOptions, RUN_OPTIONS, heading, readChoice } from './protocols.js';

interface Traffic {
  /** Both ways together. */
  bytes: number;
  bytesSent: Record<Party, number>;
  /** How often the party that waits more often waits for the other. */
  rounds: number;
}

export interface Estimate extends Heading, Traffic {
  /**
   * Whether the counts of bytes are just what the report will say. If not, the number of circuits that are sent is up
   * to chance, and the counts are for half of them, rounded up.
   */
  exact: boolean;
  /** An upper estimate of what the run adds to one party's memory. */
  memoryBytes: number;
  phases: { name: string; bytesSent: Record<Party, number> }[];
  /** If the protocol has preprocessing: the costs of `preprocess`, and of the run that spends its material. */
  preprocessed?: { setup: Traffic; online: Traffic; materialBytes: Record<Party, number> };
}

/** What a run would cost. It needs no peer and no inputs. */
export async function estimate(
  options: ProtocolOptions & BatchOptions & ControlOptions & { circuit: Circuit; inputs?: object },
): Promise<Estimate> {
  const choice = readChoice(requireOptions(options, 'estimate', [...RUN_OPTIONS, ...BATCH_OPTIONS]));
  const planOf = (part: Terms['part']): Promise<Plan> =>
    askCore('plan', { ...choice.terms, part }, engineFor(choice, HONEST).pool);
  const plan = await planOf('whole');
  const { parameters, phases, exact, memoryBytes, materialBytes } = plan;
  return {
    ...heading(choice, parameters),
    exact,
    ...traffic(plan),
    memoryBytes,
    phases: phases.map(({ name, bytesSent }) => ({ name, bytesSent })),
    ...(materialBytes && {
      preprocessed: { setup: traffic(await planOf('setup')), online: traffic(await planOf('online')), materialBytes },
    }),
  };
}

function traffic({ phases, rounds }: Plan): Traffic {
  const bytesSent = perParty((party) => phases.reduce((sum, phase) => sum + phase.bytesSent[party], 0));
  return { bytes: bytesSent.alice + bytesSent.bob, bytesSent, rounds };
}
