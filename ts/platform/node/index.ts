import { availableParallelism } from 'node:os';
import WebSocket from 'ws';
import { MAX_FRAME_BYTES } from '../../transport/pipe.js';
import type { Platform } from '../platform.js';
import { createLoader } from './loader.js';

// The URLs are relative to the bundle in dist/node.
export const platform: Platform = {
  core: createLoader(new URL('../cutchoose.wasm', import.meta.url), new URL('./worker.js', import.meta.url)),
  cores: availableParallelism,
  openSocket: (url) => new WebSocket(url, { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false }),
};
