// The catalogue of protocols, and the options that choose one.
import { requireInteger, requireOneOf, requireOptions } from './arguments.js';
import { type Circuit, requireCircuit } from './circuit/circuit.js';
import type { Terms } from './core/messages.js';
import { invalidInput } from './errors.js';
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
  /** Whether `connection.preprocess` has it. */
  readonly preprocesses: boolean;
}

export const protocols: readonly ProtocolInfo[] = Object.freeze(
  catalogue.protocols.map(({ engine: { preprocesses }, ...info }) => Object.freeze({ ...info, preprocesses })),
);

/** In the order of the core's variants. */
export const SHARINGS = ['arithmetic', 'boolean', 'yao'] as const;

/** How `aby` holds a secret: as shares of a number, as shares of bits, or as garbled labels. */
export type Sharing = (typeof SHARINGS)[number];

/** What both parties must agree on. */
export interface ProtocolOptions<R extends Audience = Audience> {
  /** By default `auto`: the fastest protocol with a published proof against a malicious peer. */
  protocol?: ProtocolId | 'auto';
  /** A cheat succeeds with probability at most 2 to the minus this. From 1 to 128, and by default 40. */
  statisticalSecurity?: number;
  /** Narrows who gets the outputs. It never widens the circuit's own audience. */
  reveal?: R;
  /** Settings of the chosen protocol. */
  options?: {
    /** For `aby`, those that it chooses from for an operation that is not pinned. By default it tries several sets. */
    sharings?: readonly Sharing[];
  };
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
  /** Under `aby`: the products on numbers, the AND gates in either other sharing, and the bits that are converted. */
  gates?: Record<Sharing | 'conversions', number>;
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
  /** Whether the protocol is in the module that is loaded on demand. */
  isOnDemand: boolean;
}

export function readChoice(given: Record<string, unknown>): Choice {
  const { protocol = 'auto', statisticalSecurity = 40, reveal = 'both', options = {} } = given;
  const { circuit, encoded } = requireCircuit(given.circuit);
  const chosen = requireOneOf(protocol, 'protocol', ['auto', ...protocols.map(({ id }) => id)]);
  const info = protocols.find(({ id }) => id === (chosen === 'auto' ? catalogue.auto : chosen)) as ProtocolInfo;
  const { sharings } = requireOptions(options, `The protocol ${info.id}`, info.id === 'aby' ? ['sharings'] : []);
  const terms = {
    id: circuit.id,
    circuit: encoded,
    protocol: info.id,
    statisticalSecurity: requireInteger(statisticalSecurity, 'statisticalSecurity', 1, 128),
    reveal: requireOneOf(reveal, 'reveal', AUDIENCES),
    sharings: sharings === undefined ? [] : readSharings(sharings),
  };
  const isOnDemand = catalogue.protocols.some(({ id, engine }) => id === info.id && engine.onDemand);
  return { circuit, info, terms, isOnDemand };
}

/** In one order, however they were given. */
function readSharings(given: unknown): Sharing[] {
  const named = Array.isArray(given) ? given.map((sharing) => requireOneOf(sharing, 'Each of sharings', SHARINGS)) : [];
  if (named.some((sharing) => sharing !== 'arithmetic')) return SHARINGS.filter((sharing) => named.includes(sharing));
  throw invalidInput("sharings must be an array with 'boolean' or 'yao' in it, and may have 'arithmetic' too.");
}

/** What the parties compare of a choice. */
export function agreementOn({ terms }: Choice): Record<string, string | number> {
  const { id, protocol, statisticalSecurity, reveal, sharings } = terms;
  return { circuit: id, protocol, statisticalSecurity, reveal, sharings: sharings.join('-') || 'unset' };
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
