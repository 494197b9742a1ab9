// The script of an HTML report, which draws the results that the same file holds.
import { EMBEDDED_ID } from '../../../results/files.js';
import type { Results } from '../../../results/format.js';
import { byId } from '../dom.js';
import { showResults } from './results-view.js';

showResults(byId('results'), JSON.parse(byId(EMBEDDED_ID).textContent) as Results);
