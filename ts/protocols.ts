// The catalogue of protocols, and the options that choose one.
import { requireInteger, requireOneOf, requireOptions } from './arguments.js';
import { type Circuit, requireCircuit } from './circuit/circuit.js';
import type { Terms } from './core/messages.js';
import { catalogue } from './generated/catalogue.js';
import { AUDIENCES, type Audience } from './parties.js';

export type ProtocolId = (typeof catalogue.protocols)[number]['id'];

export interface ProtocolInfo {
  readonly id: ProtocolId;
  readonly name: string;
  /** `semi-honest` is private only if the peer follows the protocol; `malicious` whatever the peer does. */
  readonly security: 'semi-honest' | 'malicious';
  /** Whether the protocol has a published proof. This implementation is unaudited either way. */
  readonly proven: boolean;
  readonly paper: string;
}

export const protocols: readonly ProtocolInfo[] = Object.freeze(
  catalogue.protocols.map((info) => Object.freeze({ ...info })),
);

/** What both parties must agree on. */
export interface ProtocolOptions<R extends Audience = Audience> {
  /** By default `auto`: the fastest protocol with a published proof against a malicious peer. */
  protocol?: ProtocolId | 'auto';
  /** A cheat succeeds with probability at most 2 to the minus this. From 1 to 128, and by default 40. */
  statisticalSecurity?: number;
  /** Narrows who gets the outputs. It never widens the circuit's own audience. */
  reveal?: R;
  /** Settings of the chosen protocol. No protocol has any yet. */
  options?: Record<string, never>;
}

/** What a run's options came to. */
export interface Parameters {
  statisticalSecurity: number;
  reveal: Audience;
  /** In cut-and-choose, how many circuits a builder garbles. */
  circuits?: number;
  /** With cheating recovery, how many more it garbles for that. */
  recoveryCircuits?: number;
  /** With authenticated triples, how many leaky ones are combined into each. */
  bucketSize?: number;
  /** The probability that the best cheat with false circuits, or with leaky triples, succeeds. */
  cheatingBound?: number;
}

/** The options of a run, all of which `estimate` accepts too. */
export const RUN_OPTIONS = [
  'circuit',
  'inputs',
  'protocol',
  'statisticalSecurity',
  'reveal',
  'options',
  'onProgress',
  'signal',
  'timeoutMs',
  'threads',
];

export interface Choice {
  circuit: Circuit;
  info: ProtocolInfo;
  terms: Terms;
}

export function readChoice(given: Record<string, unknown>): Choice {
  const { protocol = 'auto', statisticalSecurity = 40, reveal = 'both', options = {} } = given;
  const { circuit, encoded } = requireCircuit(given.circuit);
  const chosen = requireOneOf(protocol, 'protocol', ['auto', ...protocols.map(({ id }) => id)]);
  const info = protocols.find(({ id }) => id === (chosen === 'auto' ? catalogue.auto : chosen)) as ProtocolInfo;
  requireOptions(options, `The protocol ${info.id}`, []);
  const terms = {
    id: circuit.id,
    circuit: encoded,
    protocol: info.id,
    statisticalSecurity: requireInteger(statisticalSecurity, 'statisticalSecurity', 1, 128),
    reveal: requireOneOf(reveal, 'reveal', AUDIENCES),
  };
  return { circuit, info, terms };
}

/** How a report and an estimate begin. */
export interface Heading {
  /** Never `auto`, but what it stood for. */
  protocol: ProtocolId;
  proven: boolean;
  parameters: Parameters;
}

export function heading({ info, terms }: Choice, derived: Partial<Parameters>): Heading {
  const { statisticalSecurity, reveal } = terms;
  return { protocol: info.id, proven: info.proven, parameters: { statisticalSecurity, reveal, ...derived } };
}
