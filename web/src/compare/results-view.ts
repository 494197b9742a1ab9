// Benchmark results as charts and tables: one card for each circuit and link. The page and the HTML report share it.
import type { CaseResult, Results } from '../../../results/format.js';
import { STEP_NOTE, stepRows } from '../../../results/step-table.js';
import { PAPER_NOTE, paperRows } from '../../../results/paper-table.js';
import { rowsOf, stepOf } from '../../../results/phases.js';
import { type Published, publishedRows, publishedTotal } from '../../../results/thesis.js';
import { TRANSFER_NOTE } from '../../../results/transfer-table.js';
import { TRIPLE_NOTE } from '../../../results/triple-table.js';
import { describeLink, describeMachine, describeProtocol } from '../../../results/words.js';
import { element } from '../dom.js';
import { formatBytes, formatTime } from '../words.js';
import { type Bar, type Unit, destroyCharts, stackedChart, stepLegend } from './chart.js';
import { paperTable, stepTable, phaseTables, summaryTable, transfersTable, triplesTable } from './tables.js';

type Rows = [name: string, figures: Omit<Published, 'cpuMs'>][];

const plain = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

const MEASURES: (Unit & { title: string; of: (figures: Rows[number][1]) => number })[] = [
  { title: 'Time', of: ({ wallMs }) => wallMs, format: formatTime, tick: (ms) => `${plain(ms / 1000)} s` },
  {
    title: 'Bytes',
    of: ({ bytesSent, bytesReceived }) => bytesSent + bytesReceived,
    format: (bytes) => formatBytes(Math.round(bytes)),
    tick: (bytes) => `${plain(bytes / 1e6)} MB`,
  },
];

// The charts follow Bob. He finishes last, and his wait for Alice falls in the phase that she is working on.
const ourRows = ({ parties }: CaseResult): Rows =>
  rowsOf(parties.bob).map(({ name, wallMs, bytesSent, bytesReceived }) => [
    name,
    { wallMs: wallMs.median, bytesSent: bytesSent.mean, bytesReceived: bytesReceived.mean },
  ]);
const thesisRows = (result: CaseResult): Rows => [...publishedRows(result, 'bob')];

function charts(cases: CaseResult[]): HTMLElement[] {
  const sources: [string, typeof ourRows][] = [['here', ourRows]];
  if (cases.some(publishedTotal)) sources.push(['in the thesis', thesisRows]);
  return MEASURES.flatMap((measure) =>
    sources.map(([where, rowsFor]) => {
      const bars = cases.map((result): Bar => {
        const parts = rowsFor(result).flatMap(([name, figures]) => {
          const step = stepOf(name);
          return step ? [{ step, value: measure.of(figures) }] : [];
        });
        return { label: describeProtocol(result), parts };
      });
      return stackedChart(sources.length > 1 ? `${measure.title} ${where}` : measure.title, bars, measure);
    }),
  );
}

function titleOf({ circuit, link }: CaseResult): string {
  return [circuit, describeLink(link)].filter(Boolean).join(', ');
}

function card(cases: CaseResult[]): HTMLElement {
  const [first] = cases as [CaseResult];
  const { andGates, inputBits, outputBits, parameters, runs } = first;
  const notes = [
    `AND gates: ${andGates.toLocaleString('en')}. Bits: ${inputBits.alice} from Alice, ${inputBits.bob} from Bob, ${outputBits} out.`,
    `Statistical security: ${parameters.statisticalSecurity} bits.`,
    runs === 1
      ? 'One run each, its output verified.'
      : `Median times and mean bytes of ${runs} runs, every output verified.`,
    'The bars show Bob’s phases, and the table the time until both parties have finished. Bytes are both ways together.',
    cases.some(publishedTotal) &&
      'The thesis ran C on two machines, with its own circuits; its charts have their own scale.',
  ];
  return element(
    'section',
    { class: 'card stack case' },
    element(
      'div',
      {},
      element('h2', {}, titleOf(first)),
      element('p', { class: 'hint' }, notes.filter(Boolean).join(' ')),
    ),
    stepLegend(),
    element('div', { class: 'charts' }, ...charts(cases)),
    summaryTable(cases),
    element('div', {}, ...cases.map(phaseTables)),
  );
}

function tableCard(title: string, note: string, table: HTMLElement): HTMLElement {
  const heading = element('div', {}, element('h2', {}, title), element('p', { class: 'hint' }, note));
  return element('section', { class: 'card stack case' }, heading, table);
}

export function showResults(root: HTMLElement, { cases, transfers, triples = [], machine, date }: Results): void {
  destroyCharts(root);
  const titles = [...new Set(cases.map(titleOf))];
  root.replaceChildren(
    ...titles.map((title) => card(cases.filter((result) => titleOf(result) === title))),
    ...(paperRows(cases).length > 0
      ? [tableCard('By stage, and beside the papers', PAPER_NOTE, paperTable(cases))]
      : []),
    ...(stepRows(cases).length > 0 ? [tableCard('Step by step', STEP_NOTE, stepTable(cases))] : []),
    ...(transfers.length > 0 ? [tableCard('Oblivious transfer', TRANSFER_NOTE, transfersTable(transfers))] : []),
    ...(triples.length > 0 ? [tableCard('Multiplication triples', TRIPLE_NOTE, triplesTable(triples))] : []),
    element('p', { class: 'hint' }, `Measured on ${date.slice(0, 10)}: ${describeMachine(machine)}.`),
  );
}
