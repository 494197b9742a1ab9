// Steps one run inside a worker, and holds the clock that the core lacks.
import type { Run } from '#core';
import { malformed } from '../errors.js';
import type { Bytes, Delivery, Finished, FromWorker, Snapshot } from './messages.js';

/** What a worker needs from its platform. */
export interface Host {
  post(message: FromWorker, transfer: ArrayBuffer[]): void;
  /** Resolves once the messages that are waiting have been handled. */
  breathe(): Promise<void>;
}

/** The longest that frames wait to go in or out while the core is busy. */
const SLICE_MS = 5;
const SNAPSHOT_EVERY_MS = 30;

export class Driver {
  readonly #run: Run;
  readonly #host: Host;
  readonly #clocks: { start: number; cpuMs: number }[] = [];
  #lastSnapshot = { at: 0, phases: 0 };
  #peerEnded = false;
  #wake: (() => void) | undefined;

  constructor(run: Run, host: Host) {
    this.#run = run;
    this.#host = host;
  }

  deliver(delivery: Delivery): void {
    if (delivery.kind === 'frame') this.#run.deliver(delivery.frame);
    else if (delivery.kind === 'credit') this.#run.grant(delivery.frames);
    else this.#peerEnded = true;
    this.#wake?.();
  }

  async finish(): Promise<Finished> {
    try {
      return await this.#drive();
    } catch (thrown) {
      // A failed check has marked the circuits that it caught. After a trap, which is an `Error`, nothing can be read.
      if (!(thrown instanceof Error)) this.#post([], false, this.#snapshot());
      throw thrown;
    }
  }

  async #drive(): Promise<Finished> {
    for (let sliceStart = performance.now(); ;) {
      const working = this.#step();
      const output = this.#run.takeOutput();
      const pause = performance.now() - sliceStart >= SLICE_MS;
      // The last step may mark circuits by this party's secrets. The caller must not see that before the peer is told
      // that the run is done, or the peer could time the caller's reaction.
      this.#report(!working, pause, output === undefined);
      if (output) return { output, snapshot: this.#snapshot() };
      if (working && !pause) continue;

      if (working) await this.#host.breathe();
      else if (this.#peerEnded) throw malformed('too little before it ended the run');
      else await new Promise<void>((resolve) => (this.#wake = resolve));
      sliceStart = performance.now();
    }
  }

  #step(): boolean {
    const start = performance.now();
    const working = this.#run.step();
    const end = performance.now();
    // A step ends where a new phase begins, so its time belongs to the phase before.
    const current = this.#clocks.at(-1);
    if (current) current.cpuMs += end - start;
    while (this.#clocks.length < this.#run.phasesBegun) this.#clocks.push({ start: end, cpuMs: 0 });
    return working;
  }

  #report(waiting: boolean, pause: boolean, mayShow: boolean): void {
    const frames: Bytes[] = [];
    for (let frame; (frame = this.#run.takeFrame());) frames.push(frame as Bytes);
    const isNewPhase = this.#clocks.length > this.#lastSnapshot.phases;
    if (frames.length === 0 && !waiting && !pause && !isNewPhase) return;

    const isDue = isNewPhase || performance.now() - this.#lastSnapshot.at >= SNAPSHOT_EVERY_MS;
    this.#post(frames, waiting, mayShow && isDue ? this.#snapshot() : undefined);
  }

  #post(frames: Bytes[], waiting: boolean, snapshot: Snapshot | undefined): void {
    const buffers = frames.map((frame) => frame.buffer);
    this.#host.post({ kind: 'update', frames, framesRead: this.#run.framesRead, waiting, snapshot }, buffers);
  }

  #snapshot(): Snapshot {
    const now = performance.now();
    this.#lastSnapshot = { at: now, phases: this.#clocks.length };
    const { phases, ...rest } = this.#run.snapshot() as Snapshot;
    const timed = phases.map((phase, index) => {
      const { start, cpuMs } = this.#clocks[index] ?? { start: now, cpuMs: 0 };
      return { ...phase, wallMs: (this.#clocks[index + 1]?.start ?? now) - start, cpuMs };
    });
    return { phases: timed, ...rest };
  }
}
