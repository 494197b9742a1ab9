import { compute } from './compute.js';

compute().then((result) => (document.title = result));
