// All that differs between Node and browsers. The build points `#platform` at one implementation or the other.
import type { FromWorker, ToWorker } from '../core/messages.js';
import type { WebSocketLike } from '../transport/websocket.js';

export interface Thread {
  post(message: ToWorker, transfer: ArrayBuffer[]): void;
  /** Whether this thread keeps the program running. */
  keepAlive(keep: boolean): void;
  terminate(): void;
}

export interface Listeners {
  onMessage: (message: FromWorker) => void;
  onError: (error: unknown) => void;
}

/** One build of the core: its module, and the worker script that goes with it. */
export interface Loader {
  compile(): Promise<WebAssembly.Module>;
  spawn(listeners: Listeners): Thread;
}

export interface Platform {
  core: Loader;
  cores: () => number;
  openSocket(url: string): WebSocketLike;
}
