import type { Circuit } from '../circuit/circuit.js';
import type { InputShape, InputsOf, OutputShape, OutputsOf } from '../circuit/shapes.js';
import { CutChooseError, aborted, invalidInput, toCutChooseError } from '../errors.js';
import type { Audience, Party } from '../parties.js';
import type { ProtocolOptions } from '../protocols.js';
import type { Pipe } from '../transport/pipe.js';
import { onAbort, serially } from '../waiting.js';
import { type Engine, HONEST } from './engine.js';
import { Peer } from './peer.js';
import type { Progress, Report } from './report.js';
import { type Request, readRequest } from './request.js';
import { type Outcome, run } from './run.js';

/** What each party chooses for itself. */
export interface ControlOptions {
  onProgress?: (progress: Progress) => void;
  /** Cancels the run, tells the other party, and closes the connection. */
  signal?: AbortSignal;
  /** Bounds the other party's silence, not the run. By default the connection's. */
  timeoutMs?: number;
}

/** `inputs` may be left out by a party that has none. */
export type WithInputs<Inputs> = Record<never, never> extends Inputs ? { inputs?: Inputs } : { inputs: Inputs };

export type RunOptions<
  I extends InputShape = InputShape,
  O extends OutputShape = OutputShape,
  P extends Party = Party,
  R extends Audience = Audience,
> = { circuit: Circuit<I, O> } & WithInputs<InputsOf<NoInfer<I>, P>> & ProtocolOptions<R> & ControlOptions;

export interface RunResult<Outputs = OutputsOf<OutputShape, Party>> {
  outputs: Outputs;
  report: Report;
}

/** One party's end of a paired link. */
export interface Connection<P extends Party = Party> {
  readonly party: P;
  /** Resolves when the connection has ended: with the failure, or with nothing if either party closed it. */
  readonly closed: Promise<CutChooseError | undefined>;
  /**
   * Computes a circuit with the other party, who calls `run` too. Runs are matched in call order and take turns.
   * `INVALID_INPUT`, `LIMIT_EXCEEDED` and `MISMATCH` leave the connection usable; other errors close it.
   */
  run<I extends InputShape, O extends OutputShape, R extends Audience = 'both'>(
    options: RunOptions<I, O, P, R>,
  ): Promise<RunResult<OutputsOf<O, P, R>>>;
  /** Ends the connection. Unfinished runs reject with `DISCONNECTED` on both sides. */
  close(): Promise<void>;
}

const queues = new WeakMap<object, (options: unknown, engine: Engine) => Promise<Outcome>>();

export function createConnection<P extends Party>(pipe: Pipe, party: P, timeoutMs: number): Connection<P> {
  const peer = new Peer(pipe);
  const inTurn = serially();
  let runs = 0;

  function read(options: unknown, engine: Engine): Request | CutChooseError {
    try {
      return readRequest(options, party, timeoutMs, engine);
    } catch (thrown) {
      return toCutChooseError(thrown);
    }
  }

  async function enqueue(options: unknown, engine: Engine): Promise<Outcome> {
    const [number, request] = [runs++, read(options, engine)];
    const accepted = request instanceof CutChooseError ? undefined : request;
    const stopWatching = onAbort(accepted?.signal, (signal) => peer.fail(aborted(signal)));
    try {
      return await inTurn(() => run(peer, number, request));
    } finally {
      stopWatching();
      accepted?.input.fill(0);
    }
  }

  const connection = Object.freeze({
    party,
    closed: peer.closed,
    run: ((options: unknown) => enqueue(options, HONEST)) as Connection<P>['run'],
    async close() {
      peer.close();
      await peer.closed;
    },
  });
  queues.set(connection, enqueue);
  return connection;
}

/** `connection.run` with another engine. */
export function runWithEngine(connection: object, options: unknown, engine: Engine): Promise<Outcome> {
  const enqueue = queues.get(connection);
  return enqueue?.(options, engine) ?? Promise.reject(invalidInput('Give a connection from `connect`, and await it.'));
}
