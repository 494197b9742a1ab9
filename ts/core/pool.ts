// Keeps a few workers warm. An idle one does not keep Node running.
import { CutChooseError, toCutChooseError } from '../errors.js';
import { serially } from '../waiting.js';
import type { Method, Requests } from './messages.js';
import { CoreWorker } from './worker.js';

const MAX_IDLE = 4;
const idle: CoreWorker[] = [];

/** Lends a worker to `task`. There is no cap, since two runs in one process may each be waiting for the other. */
export async function withWorker<T>(task: (worker: CoreWorker) => Promise<T>): Promise<T> {
  let worker = idle.pop();
  try {
    if (!worker?.isReusable) worker = new CoreWorker();
    await worker.ready();
    return await task(worker);
  } catch (thrown) {
    throw toCutChooseError(thrown);
  } finally {
    if (worker?.isReusable && idle.length < MAX_IDLE) idle.push(worker);
    else worker?.destroy(new CutChooseError('ABORTED', 'The worker was retired.'));
  }
}

/** Starts a worker now, so that it is ready when a run needs it. A failure shows when one does. */
export function warmUp(): void {
  if (idle.length === 0) withWorker(() => Promise.resolve()).catch(() => {});
}

const inTurn = serially();

/** A request that involves no peer. These take turns, so that a thousand of them do not start a thousand workers. */
export function askCore<M extends Exclude<Method, 'prepare' | 'run'>>(
  method: M,
  argument: Requests[M][0],
): Promise<Requests[M][1]> {
  return inTurn(() => withWorker((worker) => worker.request(method, argument)));
}
