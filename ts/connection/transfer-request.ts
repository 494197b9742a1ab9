// Oblivious transfers as a request. The core asks for the data and hands back the results a block at a time.
import type { Bytes, TransferTerms } from '../core/messages.js';
import type { Party } from '../parties.js';
import { ON_DEMAND } from './engine.js';
import type { Agreement } from './frames.js';
import { type Costs, type Phase, summarise } from './report.js';
import type { Controls, Request } from './request.js';

export interface TransferCosts {
  phases: Phase[];
  total: Costs;
}

/** Blocks come in order, and all but the last have a multiple of 8 transfers. */
export interface Store {
  /** For a receiver the next choices, packed lowest first, and for a sender what its form of transfer needs. */
  give?: (count: number) => Bytes;
  take?: (messages: Bytes) => void;
}

/** `agreement` restates `terms` in the words that the caller used, for the message of a mismatch. */
export function transferRequest<Result>(
  party: Party,
  controls: Controls,
  { terms, agreement }: { terms: TransferTerms; agreement: Agreement },
  { give, take }: Store,
  result: (costs: TransferCosts) => Result,
): Request<Result> {
  return {
    ...controls,
    party,
    engine: ON_DEMAND,
    agreement: { task: 'transfer', ...agreement },
    input: new Uint8Array(),
    prepare: async (worker) => ({ plan: await worker.request('prepareTransfer', terms), cheats: [] }),
    answer({ name, input }) {
      if (name === 'give') return give?.(new DataView(input.buffer).getUint32(0, true));
      if (name !== 'take') return undefined;
      take?.(input);
      return new Uint8Array();
    },
    result: ({ snapshot }) => result(summarise(snapshot)),
  };
}
