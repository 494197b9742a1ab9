import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import WebSocket from 'ws';
import { MAX_FRAME_BYTES } from '../transport/pipe.js';
import type { Platform } from './platform.js';

// The URLs are relative to the bundle in dist/node.
export const platform: Platform = {
  compile: async () => WebAssembly.compile(await readFile(new URL('../cutchoose.wasm', import.meta.url))),

  spawn({ onMessage, onError }) {
    // The application's flags are not for us, and some, such as --input-type, stop a worker from starting.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
    worker.on('message', onMessage).on('error', onError);
    worker.on('exit', () => onError(new Error('its worker thread stopped')));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },

  openSocket: (url) => new WebSocket(url, { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false }),
};
