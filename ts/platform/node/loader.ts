import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { Loader } from '../platform.js';

export function createLoader(module: URL, script: URL): Loader {
  return {
    compile: async () => WebAssembly.compile(await readFile(module)),

    spawn({ onMessage, onError }) {
      // The application's flags are not for us, and some, such as --input-type, stop a worker from starting.
      const worker = new Worker(script, { execArgv: [] });
      worker.on('message', onMessage).on('error', onError);
      worker.on('exit', () => onError(new Error('its worker thread stopped')));
      return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      };
    },
  };
}
