// One tile for each garbled circuit.
import type { GarbledCircuit, Party } from 'cutchoose';
import { element } from '../dom.js';
import { NAMES } from '../words.js';

const LEGEND: Record<GarbledCircuit['fate'], string> = {
  pending: 'to be built',
  committed: 'sealed',
  checked: 'opened and checked',
  evaluated: 'evaluated',
  outvoted: 'bad, and outvoted',
};

export class CircuitGrid {
  readonly root = element('div', { class: 'columns' });
  readonly legend = element('p', { class: 'legend hint' });
  readonly #grids = new Map<Party, HTMLElement>();
  readonly #me: Party | undefined;

  constructor(me?: Party) {
    this.#me = me;
  }

  update(circuits: GarbledCircuit[]): void {
    for (const builder of new Set(circuits.map(({ builder }) => builder))) {
      const own = circuits.filter((circuit) => circuit.builder === builder);
      const grid = this.#gridOf(builder, own.length);
      // Tiles are kept and not made again, so that their colour can fade.
      own.forEach(({ fate, index }, position) => {
        const tile = grid.children[position] ?? grid.appendChild(element('span', {}));
        tile.className = `tile ${fate}`;
        tile.setAttribute('title', `Circuit ${index + 1}: ${LEGEND[fate]}`);
      });
      const counts = fatesOf(own).map(
        (fate) => `${own.filter((circuit) => circuit.fate === fate).length} ${LEGEND[fate]}`,
      );
      grid.setAttribute('aria-label', counts.join(', '));
    }
    this.legend.replaceChildren(
      ...fatesOf(circuits).map((fate) => element('span', {}, element('span', { class: `tile ${fate}` }), LEGEND[fate])),
    );
  }

  #gridOf(builder: Party, count: number): HTMLElement {
    let grid = this.#grids.get(builder);
    if (!grid) {
      this.#grids.set(builder, (grid = element('div', { class: 'grid', role: 'img' })));
      const whose = builder === this.#me ? 'Your' : `${NAMES[builder]}’s`;
      this.root.append(
        element(
          'div',
          {},
          element('h3', {}, `${whose} ${count === 1 ? 'garbled circuit' : `${count} garbled circuits`}`),
          grid,
        ),
      );
    }
    return grid;
  }
}

function fatesOf(circuits: GarbledCircuit[]): GarbledCircuit['fate'][] {
  return (Object.keys(LEGEND) as GarbledCircuit['fate'][]).filter((fate) =>
    circuits.some((circuit) => circuit.fate === fate),
  );
}
