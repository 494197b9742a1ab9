// A party's process as the benchmark sees it.
import { type ChildProcess, fork } from 'node:child_process';
import type { Sample } from '../../../results/summarise.js';
import { CutChooseError, type ErrorCode } from '../../errors.js';
import type { InputValue, OutputValue, Party, ProtocolOptions } from '../../index.js';

export interface Played extends Sample {
  outputs: Record<string, OutputValue>;
}

/** Each order's argument and answer. */
export interface Orders {
  load: [string, void];
  connect: [{ relay: string; code: string; party: Party }, void];
  run: [ProtocolOptions & { inputs: Record<string, InputValue> }, Played];
}

export type Reply = { value: unknown } | { error: { code: ErrorCode; message: string } };

export class PartyProcess {
  // The URL is relative to the bundle in dist/node.
  readonly #child: ChildProcess = fork(new URL('./bench-party.js', import.meta.url), { serialization: 'advanced' });

  order<Name extends keyof Orders>(name: Name, argument: Orders[Name][0]): Promise<Orders[Name][1]> {
    return new Promise((resolve, reject) => {
      const onLoss = (): void =>
        reject(new CutChooseError('DISCONNECTED', "A party's process ended, perhaps for lack of memory."));
      this.#child.once('exit', onLoss).once('message', (reply: Reply) => {
        this.#child.off('exit', onLoss);
        if ('error' in reply) reject(new CutChooseError(reply.error.code, reply.error.message));
        else resolve(reply.value as Orders[Name][1]);
      });
      this.#child.send([name, argument], (error) => error && onLoss());
    });
  }

  stop(): void {
    this.#child.kill();
  }
}
