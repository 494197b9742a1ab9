// A call to `run`, checked and copied, so that the caller may change its objects afterwards.
import { requireOptions, requireSignal, requireTimeout } from '../arguments.js';
import { inputsOf } from '../circuit/circuit.js';
import { invalidInput } from '../errors.js';
import type { Party } from '../parties.js';
import { type Choice, RUN_OPTIONS, readChoice } from '../protocols.js';
import { encodeFields, requireKnownInputs } from '../values/encode.js';
import type { Engine } from './engine.js';
import type { Progress } from './report.js';

export interface Request extends Choice {
  party: Party;
  engine: Engine;
  input: Uint8Array;
  onProgress: ((progress: Progress) => void) | undefined;
  signal: AbortSignal | undefined;
  timeoutMs: number;
}

export function readRequest(options: unknown, party: Party, defaultTimeoutMs: number, engine: Engine): Request {
  const given = requireOptions(options, 'run', RUN_OPTIONS);
  const choice = readChoice(given);
  const fields = inputsOf(choice.circuit, party);
  if (given.onProgress !== undefined && typeof given.onProgress !== 'function')
    throw invalidInput('onProgress must be a function.');
  return {
    ...choice,
    party,
    engine,
    input: encodeFields(fields, requireKnownInputs(given.inputs, fields, party)),
    onProgress: given.onProgress as Request['onProgress'],
    signal: requireSignal(given.signal),
    timeoutMs: requireTimeout(given.timeoutMs, defaultTimeoutMs),
  };
}
