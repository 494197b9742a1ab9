// Small tools for waiting: on a queue, on a clock, on a signal.
import { aborted } from './errors.js';

/** Items in order for one reader, and then the error that ended them. */
export class Queue<T> {
  #items: T[] = [];
  #error: Error | undefined;
  #wake: (() => void) | undefined;

  push(item: T): void {
    if (this.#error) return;
    this.#items.push(item);
    this.#wake?.();
  }

  /** The reader gets `error` after the items that are waiting. The first error stands. */
  end(error: Error): void {
    this.#error ??= error;
    this.#wake?.();
  }

  /** The reader gets `error` at once. */
  destroy(error: Error): void {
    this.#items = [];
    this.end(error);
  }

  async next(): Promise<T> {
    while (this.#items.length === 0) {
      if (this.#error) throw this.#error;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    return this.#items.shift() as T;
  }
}

/** `setTimeout` fires at once when given more. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `action` after `ms`, which may be infinite. Returns the function that cancels it. */
export function after(ms: number, action: () => void): () => void {
  const timer = ms > LONGEST_TIMER_MS ? undefined : setTimeout(action, ms);
  return () => clearTimeout(timer);
}

/** Waits until `promise` settles, but no longer than `ms`. Tells whether it did. */
export function settlesWithin(ms: number, promise: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = after(ms, () => resolve(false));
    const settled = (): void => {
      cancel();
      resolve(true);
    };
    promise.then(settled, settled);
  });
}

/** Calls `action` when the signal aborts, or now if it has. Returns the function that stops watching. */
export function onAbort(signal: AbortSignal | undefined, action: (signal: AbortSignal) => void): () => void {
  if (!signal) return () => {};
  const listener = (): void => action(signal);
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** Like `promise`, unless the signal aborts first. */
export function unlessAborted<T>(signal: AbortSignal | undefined, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopWatching = onAbort(signal, (signal) => reject(aborted(signal)));
    promise.then(resolve, reject).finally(stopWatching).catch(reject);
  });
}

/** Runs tasks one after another, in the order given, whether or not the earlier ones failed. */
export function serially(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  const forget = (): void => {};
  return (task) => {
    const result = last.then(task);
    last = result.then(forget, forget);
    return result;
  };
}
