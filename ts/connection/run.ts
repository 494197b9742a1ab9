// One run, from its turn on the connection to its result.
import { outputsOf } from '../circuit/circuit.js';
import type { CoreCheat, Plan } from '../core/messages.js';
import type { CoreWorker } from '../core/worker.js';
import { CutChooseError, toCutChooseError } from '../errors.js';
import { decodeFields } from '../values/decode.js';
import type { OutputValue } from '../values/types.js';
import { agree } from './agree.js';
import { Exchange } from './exchange.js';
import type { Peer } from './peer.js';
import { type Progress, type Report, toProgress, toReport } from './report.js';
import type { Request } from './request.js';

export interface Outcome {
  outputs: Record<string, OutputValue>;
  report: Report;
}

/** `request` is an error if the caller's options were refused. The run still takes its number, to reject its twin. */
export async function run(peer: Peer, number: number, request: Request | CutChooseError): Promise<Outcome> {
  if (peer.stopped) throw peer.stopped;
  let outcome: Outcome | CutChooseError;
  try {
    outcome =
      request instanceof CutChooseError
        ? decline(peer, number, request)
        : await request.engine.pool.withWorker((worker) => attempt(peer, number, request, worker));
  } catch (thrown) {
    const error = toCutChooseError(thrown);
    peer.fail(error);
    throw error;
  }
  if (outcome instanceof CutChooseError) throw outcome;
  return outcome;
}

/** Resolves to an error that leaves the connection usable, and rejects with one that does not. */
async function attempt(
  peer: Peer,
  number: number,
  request: Request,
  worker: CoreWorker,
): Promise<Outcome | CutChooseError> {
  if (peer.stopped) throw peer.stopped;
  peer.onStop = (error) => worker.destroy(error);
  try {
    const prepared = await worker
      .request('prepare', request.terms)
      .then((plan) => ({ plan, cheats: request.engine.cheatsFor?.(request, plan) ?? [] }))
      .catch((error: CutChooseError) => decline(peer, number, error));
    if (prepared instanceof CutChooseError) return prepared;
    const agreed = await agree(peer, number, request);
    if (agreed instanceof CutChooseError) return agreed;
    return await compute(peer, request, prepared, new Exchange(peer, worker, request, agreed));
  } finally {
    peer.onStop = undefined;
  }
}

function decline(peer: Peer, run: number, error: CutChooseError): CutChooseError {
  if (error.code !== 'INVALID_INPUT' && error.code !== 'LIMIT_EXCEEDED') throw error;
  peer.send({ kind: 'decline', run, code: error.code });
  return error;
}

async function compute(
  peer: Peer,
  request: Request,
  { plan, cheats }: { plan: Plan; cheats: CoreCheat[] },
  exchange: Exchange,
): Promise<Outcome> {
  const { party, circuit, terms, onProgress } = request;
  let phases: string[] = [];
  const notify = (progress: Progress): void => {
    phases = progress.phases.map(({ name }) => name);
    try {
      onProgress?.(progress);
    } catch (cause) {
      peer.fail(
        new CutChooseError('ABORTED', 'The onProgress callback threw, so the run was cancelled. See `cause`.', {
          cause,
        }),
      );
    }
  };
  const { output, snapshot } = await exchange
    .complete(cheats, (snapshot) => notify(toProgress(party, plan, snapshot)))
    .catch((thrown: unknown) => {
      const error = peer.stopped ?? toCutChooseError(thrown);
      throw plan.cutPhase !== undefined && phases.includes(plan.cutPhase) ? flagIfEvasive(error) : error;
    });
  notify({ ...toProgress(party, plan, snapshot), fraction: 1 });
  if (peer.stopped?.code === 'ABORTED') throw peer.stopped;

  request.engine.onFinished?.(snapshot);
  return {
    outputs: decodeFields(outputsOf(circuit, party, terms.reveal), output),
    report: toReport(request, plan, snapshot),
  };
}

/** A cheater who sees that its bad circuits will be opened can leave instead, so leaving then must not look innocent. */
function flagIfEvasive(error: CutChooseError): CutChooseError {
  const isOwnChoice = error.code === 'ABORTED' && !error.remote;
  if (isOwnChoice || error.code === 'CHEATING_DETECTED') return error;
  const warning =
    'By then the other party could know which circuits are checked, so it may have been avoiding a check: each new attempt gives a cheater another chance.';
  return new CutChooseError(error.code, `${error.message} ${warning}`, {
    remote: error.remote,
    cause: error.cause,
    afterCut: true,
  });
}
