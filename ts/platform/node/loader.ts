import { accessSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { Loader } from '../platform.js';
import { unsupported } from '../support.js';

/** The arguments are functions, since in a server's bundle there may be no URL, and a mere import must do no harm. */
export function createLoader(module: () => URL, script: () => URL): Loader {
  return {
    compile: async () => WebAssembly.compile(await readFile(found(module))),

    spawn({ onMessage, onError }) {
      // The application's flags are not for us, and some, such as --input-type, stop a worker from starting.
      const worker = new Worker(found(script), { execArgv: [] });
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

function found(locate: () => URL): URL {
  try {
    const url = locate();
    accessSync(url);
    return url;
  } catch (cause) {
    const cure = 'If a bundler built this server, mark the package cutchoose as external.';
    throw unsupported(`The files of the core are not beside its code. ${cure}`, cause);
  }
}
