import { compute } from './compute.js';

compute().then((result) => postMessage(result));
