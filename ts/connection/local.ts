import { requireOptions } from '../arguments.js';
import { type Circuit, inputsOf, requireCircuit } from '../circuit/circuit.js';
import type { AllInputs, InputShape, OutputShape, OutputsOf } from '../circuit/shapes.js';
import type { CutChooseError } from '../errors.js';
import { type Audience, PARTIES, type Party } from '../parties.js';
import { type ProtocolOptions, RUN_OPTIONS } from '../protocols.js';
import { requireKnownInputs } from '../values/encode.js';
import { linkedPipes } from '../transport/linked.js';
import {
  type ControlOptions,
  type RunOptions,
  type RunResult,
  type WithInputs,
  createConnection,
} from './connection.js';

export type LocalOptions<
  I extends InputShape = InputShape,
  O extends OutputShape = OutputShape,
  R extends Audience = Audience,
> = { circuit: Circuit<I, O> } & WithInputs<AllInputs<NoInfer<I>>> & ProtocolOptions<R> & ControlOptions;

export type LocalResult<O extends OutputShape = OutputShape, R extends Audience = 'both'> = {
  [P in Party]: RunResult<OutputsOf<O, P, R>>;
};

/** Runs the real protocol between two workers on this machine. `onProgress` hears from both parties. */
export async function runLocal<I extends InputShape, O extends OutputShape, R extends Audience = 'both'>(
  options: LocalOptions<I, O, R>,
): Promise<LocalResult<O, R>> {
  const given = requireOptions(options, 'runLocal', RUN_OPTIONS);
  const { circuit } = requireCircuit(given.circuit);
  const values = Object.entries(requireKnownInputs(given.inputs, circuit.inputs, 'the circuit'));
  const pipes = linkedPipes();

  const results = await Promise.allSettled(
    PARTIES.map(async (party) => {
      const inputs = Object.fromEntries(
        values.filter(([name]) => inputsOf(circuit, party).some((input) => input.name === name)),
      );
      const connection = createConnection(pipes[party], party, Infinity);
      try {
        return [party, await connection.run({ ...given, inputs } as RunOptions)] as const;
      } finally {
        await connection.close();
      }
    }),
  );
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as CutChooseError] : []));
  // The party at which the failure happened has the better message.
  const error = errors.find(({ remote }) => !remote) ?? errors[0];
  if (error) throw error;
  return Object.fromEntries(
    results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])),
  ) as LocalResult<O, R>;
}
