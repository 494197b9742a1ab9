import type { FromWorker } from '../../core/messages.js';
import type { Loader } from '../platform.js';

/** The arguments are functions so that callers can write their URLs in the form that bundlers follow. */
export function createLoader(fetchModule: () => Promise<Response>, startWorker: () => Worker): Loader {
  return {
    async compile() {
      const response = await fetchModule();
      if (!response.ok) throw new Error(`${response.url} could not be loaded (HTTP ${response.status})`);
      // Not compileStreaming, which fails on servers that do not know the wasm media type.
      return WebAssembly.compile(await response.arrayBuffer());
    },

    spawn({ onMessage, onError }) {
      const worker = startWorker();
      worker.onmessage = (event: MessageEvent<FromWorker>) => onMessage(event.data);
      worker.onerror = (event) => onError(new Error(event.message || 'its worker script could not be loaded'));
      return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        keepAlive: () => {},
        terminate: () => worker.terminate(),
      };
    },
  };
}
