// Loops over secret values. Each body is called once, while the circuit is defined, and stands for every turn.
import { requireInteger } from '../arguments.js';
import { invalidCircuit, limitExceeded } from '../errors.js';
import { loop } from '../trace/loop.js';
import { resize } from '../trace/words.js';
import { type ArrayType, type ValueType, array, uint } from '../values/types.js';
import type { SecretArray } from './array.js';
import { Held, refuseBranchOnSecret, wordOf } from './held.js';
import type { SecretInteger } from './scalars.js';
import { type Operand, type Secret, type TypeOf, type Typed, toWord, typed, wrap } from './values.js';

const INDEX = uint(32);

// A result is never a source of inference: from a wide context, TypeScript would search these types without end.
type State<S> = NoInfer<Secret<TypeOf<S>>>;
type Body = (...values: never[]) => unknown;

interface Order {
  method: string;
  turns: number;
  arrays: readonly Held<ArrayType>[];
  /** Absent if the loop has no state. */
  initial?: { value: unknown };
  body: Body;
  /** Calls the body. It leaves out the `element` if the loop makes no array. */
  turn: (state: never, elements: unknown[], index: SecretInteger) => { state?: unknown; element?: unknown };
}

export function requireFunction(value: unknown, what: string): void {
  if (typeof value !== 'function') throw invalidCircuit(`${what} must be a function.`);
}

function trace({ method, turns, arrays, initial, body, turn }: Order): [state: never, array: never] {
  requireFunction(body, `The last argument of ${method}`);
  const first = initial && typed(initial.value, `The initial state of ${method}`);
  let made: { type: ValueType } | undefined;
  const outcome = loop(turns, first?.word ?? [], arrays.map(wordOf), ({ state, elements, index }, scope) => {
    const wrapped = arrays.map(({ type }, place) => wrap(type.element, elements[place] ?? []));
    const next = turn((first && wrap(first.type, state)) as never, wrapped, wrap(INDEX, resize(index, INDEX.bits)));
    const element = (made = 'element' in next ? typed(next.element, `What the body of ${method} gives`) : undefined);
    const nextState = first ? toWord(first.type, next.state, `The next state of ${method}`) : [];
    refuseBranchOnSecret(scope, body);
    return { state: nextState, elements: element?.word ?? [] };
  });
  return [
    (first && wrap(first.type, outcome.state)) as never,
    (made && wrap(array(made.type, turns), outcome.elements)) as never,
  ];
}

/** Applies `body` to a state so many times. `index` is a `uint(32)`. */
export function repeat<S extends Typed>(
  turns: number,
  initial: S,
  body: (state: State<S>, index: SecretInteger) => Operand<TypeOf<S>>,
): State<S> {
  if (requireInteger(turns, 'The count of repeat', 0) >= 2 ** 32)
    throw limitExceeded('A loop is limited to 2^32 − 1 turns.');
  if (turns > 0)
    return trace({
      method: 'repeat',
      turns,
      arrays: [],
      initial: { value: initial },
      body,
      turn: (state, _, index) => ({ state: body(state, index) }),
    })[0];
  const { type, word } = typed(initial, 'The initial state of repeat');
  return wrap(type, word) as State<S>;
}

/** The elements of an array, or of several side by side. In each body, `index` is a `uint(32)`. */
export interface Sequence<Item> {
  map<R extends Typed>(body: (item: Item, index: SecretInteger) => R): NoInfer<SecretArray<TypeOf<R>>>;
  /** The last state. */
  fold<S extends Typed>(
    initial: S,
    body: (state: State<S>, item: Item, index: SecretInteger) => Operand<TypeOf<S>>,
  ): State<S>;
  /** `fold` and `map` in one: the body gives the next state and an element, and the result is the last and an array. */
  scan<S extends Typed, R extends Typed>(
    initial: S,
    body: (state: State<S>, item: Item, index: SecretInteger) => readonly [Operand<TypeOf<S>>, R],
  ): [State<S>, NoInfer<SecretArray<TypeOf<R>>>];
}

export function sequence<Item>(
  arrays: readonly Held<ArrayType>[],
  itemOf: (elements: unknown[]) => unknown,
): Sequence<Item> {
  const common = { turns: arrays[0]?.type.length ?? 0, arrays };
  const item = (elements: unknown[]): Item => itemOf(elements) as Item;
  return {
    map: (body) =>
      trace({
        ...common,
        method: 'map',
        body,
        turn: (_, elements, index) => ({ element: body(item(elements), index) }),
      })[1],
    fold: (value, body) =>
      trace({
        ...common,
        method: 'fold',
        initial: { value },
        body,
        turn: (state, elements, index) => ({ state: body(state, item(elements), index) }),
      })[0],
    scan: (value, body) =>
      trace({
        ...common,
        method: 'scan',
        initial: { value },
        body,
        turn(state, elements, index) {
          const pair: unknown = body(state, item(elements), index);
          if (!Array.isArray(pair) || pair.length !== 2)
            throw invalidCircuit('The body of scan must return [next state, element].');
          return { state: pair[0] as unknown, element: pair[1] as unknown };
        },
      }),
  };
}

type Items<Arrays> = {
  [Place in keyof Arrays]: Arrays[Place] extends Held<ArrayType<infer Element>> ? Secret<Element> : never;
};

/** Equally long arrays side by side, as in `zip(xs, ys).map(([x, y]) => x.add(y))`. */
export function zip<Arrays extends readonly Held<ArrayType>[]>(...arrays: Arrays): Sequence<Items<Arrays>> {
  const isArray = (value: unknown): boolean => value instanceof Held && (value as Held).type.kind === 'array';
  if (arrays.length === 0 || !arrays.every(isArray))
    throw invalidCircuit('zip takes secret arrays. Make one of a list with arrayOf.');
  const lengths = arrays.map(({ type }) => type.length);
  if (new Set(lengths).size > 1)
    throw invalidCircuit(
      `zip is given arrays of ${lengths.join(' and ')} elements. Make them equally long with slice.`,
    );
  return sequence(arrays, (elements) => elements);
}
