// All that differs between Node and browsers. The build points `#platform` at one implementation or the other.
import type { Bytes, FromWorker, ToWorker } from '../core/messages.js';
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

/** AES-256-GCM under one key, with the tag after the ciphertext. `open` throws if that is false. */
export type Gcm = Record<'seal' | 'open', (nonce: Bytes, frame: Bytes) => Bytes | Promise<Bytes>>;

export interface Platform {
  core: Loader;
  cores: () => number;
  gcm(key: Bytes, usage: 'encrypt' | 'decrypt'): Gcm | Promise<Gcm>;
  socketOpener(): Promise<(url: string) => WebSocketLike>;
}
