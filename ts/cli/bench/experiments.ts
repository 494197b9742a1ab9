// Named sets of cases: the thesis's own, and those that it leaves to further work.
import type { Link } from '../../../results/format.js';
import { THESIS_CIRCUITS } from '../../../results/thesis.js';

export interface Experiment {
  specs: string[];
  link?: Link;
}

export const EXPERIMENTS = {
  thesis: { specs: THESIS_CIRCUITS },
  // Equally many bits in all, so that the difference is only whose they are.
  'unequal-inputs': { specs: ['dot:248x8', 'dot:128x128', 'dot:8x248'] },
  'many-inputs': { specs: ['dot:32x32', 'dot:128x128', 'dot:512x512'] },
  'slow-link': { specs: ['aes128'], link: { latencyMs: 50, megabitsPerSecond: 10 } },
} satisfies Record<string, Experiment>;

export type ExperimentName = keyof typeof EXPERIMENTS;
