// All that differs between Node and browsers. The build points `#platform` at one implementation or the other.
import type { FromWorker, ToWorker } from '../core/messages.js';
import type { WebSocketLike } from '../transport/websocket.js';
import type { Bytes } from '../wire.js';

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

/** What outlasts the program: the record of spent material, and material that was saved. */
export interface Store {
  /** Whether this call made the record. It is on disk by then, and of calls that race only one wins. */
  spend(key: string): Promise<boolean>;
  unspend(key: string): Promise<void>;
  isSpent(key: string): Promise<boolean>;
  /** A name that means the same later. */
  resolve(name: string): string;
  /** Refuses to replace anything, and resolves to the resolved name. */
  save(name: string, bytes: Bytes): Promise<string>;
  load(name: string, mostBytes: number): Promise<Bytes>;
  replace(name: string, bytes: Bytes): Promise<void>;
  remove(name: string): Promise<void>;
}

export interface Platform {
  core: Loader;
  /** With the protocols that the core's catalogue says are loaded on demand, and with transfers and triples as runs of their own. */
  onDemand: Loader;
  store: Store;
  cores: () => number;
  gcm(key: Bytes, usage: 'encrypt' | 'decrypt'): Gcm | Promise<Gcm>;
  socketOpener(): Promise<(url: string) => WebSocketLike>;
}
