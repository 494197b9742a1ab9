// A cap on how many tasks go on at once, with a bounded line for the rest.
import { onAbort } from '../ts/waiting.js';

export class Turns {
  #free: number;
  readonly #longestLine: number;
  readonly #line = new Set<() => void>();

  constructor(atOnce: number, longestLine: number) {
    this.#free = atOnce;
    this.#longestLine = longestLine;
  }

  get isFull(): boolean {
    return this.#free === 0 && this.#line.size >= this.#longestLine;
  }

  /** A task that is aborted while it waits leaves the line at once, so that it takes nobody's place. */
  async take<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await this.#wait(signal);
    try {
      return await task();
    } finally {
      const [next] = this.#line;
      if (next) next();
      else this.#free++;
    }
  }

  #wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const proceed = (): void => {
        this.#line.delete(proceed);
        stopWatching();
        resolve();
      };
      this.#line.add(proceed);
      const stopWatching = onAbort(signal, () => {
        this.#line.delete(proceed);
        reject(signal.reason as Error);
      });
    });
  }
}
