// The benchmark as text, in the layout of the tables in Tutte's thesis (2015).
import type { Costs } from '../../index.js';
import { PARTIES } from '../../parties.js';
import { formatCount, formatTable } from '../terminal.js';
import type { BenchResults, CaseResult } from './results.js';

function row(party: string, phase: string, { cpuMs, wallMs, bytesSent, bytesReceived }: Costs): string[] {
  return [
    party,
    phase,
    formatCount(cpuMs, 1),
    formatCount(wallMs, 1),
    formatCount(bytesSent),
    formatCount(bytesReceived),
  ];
}

export function formatCase({ circuit, andGates, protocol, security, parameters, runs, parties }: CaseResult): string {
  const circuits = parameters.circuits ? `, ${parameters.circuits} circuits` : '';
  const title = `${circuit} (${formatCount(andGates)} ANDs) under ${protocol} (${security}${circuits}), output to ${parameters.reveal}`;
  const rows = PARTIES.flatMap((party) => [
    ...parties[party].phases.map((phase, index) => row(index === 0 ? party : '', phase.name, phase)),
    row('', 'TOTAL', parties[party].total),
  ]);
  const table = formatTable(['Party', 'Phase', 'CPU (ms)', 'Wall (ms)', 'Bytes sent', 'Bytes received'], rows, 2);
  return `${title}\nMedians of ${runs} ${runs === 1 ? 'run' : 'runs'}, every output verified\n${table}\n`;
}

export function formatSummary({ machine, cases }: BenchResults): string {
  const rows = cases.map(({ circuit, protocol, wallMs, bytes, parties }) => [
    circuit,
    protocol,
    formatCount(wallMs.median),
    `${formatCount(wallMs.min)}–${formatCount(wallMs.max)}`,
    formatCount(bytes / 1e6, 2),
    formatCount(Math.max(parties.alice.peakMemoryBytes, parties.bob.peakMemoryBytes) / 1e6),
  ]);
  const table = formatTable(
    ['Circuit', 'Protocol', 'Median (ms)', 'Range (ms)', 'Both ways (MB)', 'Peak memory (MB)'],
    rows,
    2,
  );
  return `From run() to the later result, on ${machine.cpu}, ${machine.cores} cores, Node ${machine.node}\n${table}`;
}
