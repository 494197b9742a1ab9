import { requireOptions } from './arguments.js';
import type { Circuit } from './circuit/circuit.js';
import type { ControlOptions } from './connection/request.js';
import { askCore } from './core/pool.js';
import { type Party, perParty } from './parties.js';
import { type Heading, type ProtocolOptions, RUN_OPTIONS, heading, readChoice } from './protocols.js';

export interface Estimate extends Heading {
  /**
   * Whether the counts of bytes are just what the report will say. If not, the number of circuits that are sent is up
   * to chance, and the counts are for half of them, rounded up.
   */
  exact: boolean;
  /** Both ways together. */
  bytes: number;
  bytesSent: Record<Party, number>;
  /** How often the party that waits more often waits for the other. */
  rounds: number;
  /** An upper estimate of what the run adds to one party's memory. */
  memoryBytes: number;
  phases: { name: string; bytesSent: Record<Party, number> }[];
}

/** What a run would cost. It needs no peer and no inputs. */
export async function estimate(
  options: ProtocolOptions & ControlOptions & { circuit: Circuit; inputs?: object },
): Promise<Estimate> {
  const choice = readChoice(requireOptions(options, 'estimate', RUN_OPTIONS));
  const { parameters, phases, exact, rounds, memoryBytes } = await askCore('plan', choice.terms);
  const bytesSent = perParty((party) => phases.reduce((sum, phase) => sum + phase.bytesSent[party], 0));
  return {
    ...heading(choice, parameters),
    exact,
    bytes: bytesSent.alice + bytesSent.bob,
    bytesSent,
    rounds,
    memoryBytes,
    phases: phases.map(({ name, bytesSent }) => ({ name, bytesSent })),
  };
}
