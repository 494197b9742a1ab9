// A call to `run`, as a request.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { requireOptions } from '../arguments.js';
import { inputsOf, outputsOf, ownedBy } from '../circuit/circuit.js';
import { countsOfReports } from '../core/operations.js';
import type { Party } from '../parties.js';
import { RUN_OPTIONS, readChoice } from '../protocols.js';
import { decodeFields } from '../values/decode.js';
import { encodeFields, requireKnownInputs } from '../values/encode.js';
import type { OutputValue } from '../values/types.js';
import type { Engine } from './engine.js';
import { type Report, toReport } from './report.js';
import { type Request, readControls } from './request.js';

export interface Outcome {
  outputs: Record<string, OutputValue>;
  report: Report;
}

export function readComputation(options: unknown, party: Party, timeoutMs: number, engine: Engine): Request<Outcome> {
  const given = requireOptions(options, 'run', RUN_OPTIONS);
  const choice = readChoice(given);
  const { circuit, terms } = choice;
  const { protocol, statisticalSecurity, reveal } = terms;
  const values = requireKnownInputs(given.inputs, inputsOf(circuit, party), party);
  const known = encodeFields(ownedBy(circuit, 'public'), values);
  const digest = bytesToHex(sha256(known));
  return {
    ...readControls(given, timeoutMs),
    party,
    engine,
    agreement: { task: 'computation', circuit: circuit.id, public: digest, protocol, statisticalSecurity, reveal },
    input: encodeFields(ownedBy(circuit, party), values),
    async prepare(worker) {
      const plan = await worker.request('prepare', { ...terms, id: terms.id + digest, public: known });
      return { plan, cheats: engine.cheatsFor?.(party, choice, plan) ?? [] };
    },
    result({ output, snapshot, operations }, plan) {
      engine.onFinished?.(snapshot);
      const report = toReport(choice, plan, snapshot);
      countsOfReports.set(report, operations);
      return { outputs: decodeFields(outputsOf(circuit, party, reveal), output), report };
    },
  };
}
