import type { FromWorker } from '../core/messages.js';
import type { Platform } from './platform.js';

// The URLs are relative to the bundle in dist/browser, and written in the form that bundlers follow.
export const platform: Platform = {
  async compile() {
    const response = await fetch(new URL('../cutchoose.wasm', import.meta.url));
    if (!response.ok) throw new Error(`${response.url} could not be loaded (HTTP ${response.status})`);
    // Not compileStreaming, which fails on servers that do not know the wasm media type.
    return WebAssembly.compile(await response.arrayBuffer());
  },

  spawn({ onMessage, onError }) {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = (event: MessageEvent<FromWorker>) => onMessage(event.data);
    worker.onerror = (event) => onError(new Error(event.message || 'its worker script could not be loaded'));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      keepAlive: () => {},
      terminate: () => worker.terminate(),
    };
  },

  openSocket: (url) => new WebSocket(url),
};
