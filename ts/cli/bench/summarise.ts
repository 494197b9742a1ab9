// Medians over a case's runs.
import type { Costs } from '../../index.js';
import type { Sample } from './party-process.js';
import type { PartyResult, Spread } from './results.js';

export function spread(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (position: number): number => sorted[position] ?? NaN;
  const middle = (sorted.length - 1) / 2;
  return { median: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2, min: at(0), max: at(sorted.length - 1) };
}

function medianCosts(all: Costs[]): Costs {
  const median = (key: keyof Costs): number => spread(all.map((costs) => costs[key])).median;
  return {
    wallMs: median('wallMs'),
    cpuMs: median('cpuMs'),
    bytesSent: median('bytesSent'),
    bytesReceived: median('bytesReceived'),
    rounds: median('rounds'),
  };
}

export function summarise(samples: Sample[]): PartyResult {
  const phases = samples.flatMap(({ report }) => report.phases);
  const names = [...new Set(phases.map(({ name }) => name))];
  return {
    phases: names.map((name) => ({ name, ...medianCosts(phases.filter((phase) => phase.name === name)) })),
    total: medianCosts(samples.map(({ report }) => report.total)),
    peakMemoryBytes: Math.max(...samples.map(({ peakMemoryBytes }) => peakMemoryBytes)),
  };
}
