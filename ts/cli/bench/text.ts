// The benchmark as text, in the layout of the tables in Tutte's thesis (2015), with its figures alongside.
import type { CaseResult, Results, Spread } from '../../../results/format.js';
import { rowsOf } from '../../../results/phases.js';
import { publishedRows, publishedTotal } from '../../../results/thesis.js';
import { describeLink, describeMachine } from '../../../results/words.js';
import { PARTIES } from '../../parties.js';
import { formatCount, formatTable } from '../terminal.js';

const range = ({ min, max }: Spread): string => `${formatCount(min)}–${formatCount(max)}`;
const megabytes = (bytes: number | undefined, decimals = 0): string =>
  bytes === undefined ? '' : formatCount(bytes / 1e6, decimals);

/** Leaves out the columns in which no row has anything. */
function table(head: string[], rows: string[][], textColumns: number): string {
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column]);
  const left = head.slice(0, textColumns).filter(isUsed).length;
  return formatTable(
    head.filter(isUsed),
    rows.map((row) => row.filter(isUsed)),
    left,
  );
}

function title({ circuit, andGates, protocol, security, proven, parameters, link }: CaseResult): string {
  const notes = [
    security,
    !proven && 'unproven',
    parameters.circuits && `${parameters.circuits} circuits`,
    parameters.recoveryCircuits && `${parameters.recoveryCircuits} more for the recovery`,
  ];
  const what = `${circuit} (${formatCount(andGates)} ANDs) under ${protocol} (${notes.filter(Boolean).join(', ')})`;
  return [what, `output to ${parameters.reveal}`, describeLink(link)].filter(Boolean).join(', ');
}

export function formatCase(result: CaseResult): string {
  const rows = PARTIES.flatMap((party) => {
    const published = publishedRows(result, party);
    return rowsOf(result.parties[party]).map(({ name, isSum, cpuMs, wallMs, bytesSent, bytesReceived }, index) => {
      const thesis = published.get(name);
      return [
        index === 0 ? party : '',
        isSum ? name.toUpperCase() : name,
        ...[cpuMs, wallMs].map(({ median }) => formatCount(median, 1)),
        range(wallMs),
        ...[bytesSent, bytesReceived].map(({ median }) => formatCount(median)),
        ...[thesis?.cpuMs, thesis?.wallMs, thesis?.bytesSent].map((figure) => (thesis ? formatCount(figure ?? 0) : '')),
      ];
    });
  });
  const ours = ['Party', 'Phase', 'CPU (ms)', 'Wall (ms)', 'Range', 'Bytes sent', 'Bytes received'];
  const head = [...ours, 'Thesis CPU', 'Thesis wall', 'Thesis sent'];
  const runs = result.runs === 1 ? 'One run' : `Medians of ${result.runs} runs`;
  return `${title(result)}\n${runs}, every output verified\n${table(head, rows, 2)}\n`;
}

export function formatSummary({ machine, cases }: Results): string {
  const rows = cases.map((result) => {
    const { circuit, link, protocol, wallMs, bytes, parties } = result;
    const thesis = publishedTotal(result);
    return [
      circuit,
      describeLink(link),
      protocol,
      formatCount(wallMs.median),
      range(wallMs),
      megabytes(bytes.mean, 2),
      megabytes(Math.max(...PARTIES.map((party) => parties[party].peakMemoryBytes ?? 0))),
      thesis ? formatCount(thesis.wallMs) : '',
      megabytes(thesis?.bytes, 2),
    ];
  });
  const ours = ['Circuit', 'Link', 'Protocol', 'Median (ms)', 'Range (ms)', 'Mean MB', 'Memory (MB)'];
  const method = 'Time from run() to the later result, bytes both ways together, and the peak memory of a party';
  return `${method}\nOn ${describeMachine(machine)}\n${table([...ours, 'Thesis (ms)', 'Thesis MB'], rows, 3)}`;
}
