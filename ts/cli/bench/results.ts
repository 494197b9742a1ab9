// What the benchmark gives, which is also its JSON format.
import type { Costs, Parameters, Party, Phase } from '../../index.js';

export interface Spread {
  median: number;
  min: number;
  max: number;
}

/** Each figure is the median over the runs. */
export interface PartyResult {
  phases: Phase[];
  total: Costs;
  peakMemoryBytes: number;
}

export interface CaseResult {
  circuit: string;
  andGates: number;
  inputBits: Record<Party, number>;
  outputBits: number;
  protocol: string;
  security: string;
  proven: boolean;
  parameters: Parameters;
  /** How many runs were timed. The outputs of every one were verified. */
  runs: number;
  /** From the call to `run` on a newly paired connection until the later party has its result. */
  wallMs: Spread;
  /** Both ways together. */
  bytes: number;
  parties: Record<Party, PartyResult>;
}

export interface BenchResults {
  format: 'cutchoose-bench';
  version: 1;
  date: string;
  machine: { cpu: string; cores: number; node: string };
  cases: CaseResult[];
}
