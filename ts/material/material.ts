// What `preprocess` gives a party, and its one use.
import { platform } from '#platform';
import { isBytes } from '../arguments.js';
import { invalidInput } from '../errors.js';
import type { Party } from '../parties.js';
import type { ProtocolId } from '../protocols.js';
import type { Bytes } from '../wire.js';
import { type Header, MAX_STORED_BYTES, decodeMaterial, encodeMaterial, spent } from './format.js';

/**
 * One party's half of a set-up, for one run. It is as secret as the input that it will hide, before that run and after.
 */
export interface Material {
  /** The same as that of its twin, which the other party has. It is not secret. */
  readonly id: string;
  readonly party: Party;
  readonly protocol: ProtocolId;
  /** The `id` of its circuit. */
  readonly circuitId: string;
  /** Only if it is for a batch. */
  readonly count?: number;
  readonly shared?: readonly string[];
  /** What `loadMaterial` reads. */
  toBytes(): Promise<Uint8Array<ArrayBuffer>>;
  /** In Node to a new file that only its owner can read, and in a browser to IndexedDB. It never replaces anything. */
  save(name: string): Promise<void>;
  /** Whether a run has begun with it or any copy of it, by this machine's record. */
  isSpent(): Promise<boolean>;
  /** Records it as spent, erases it, and deletes the copies that this object was loaded from or saved to. */
  discard(): Promise<void>;
}

interface Held {
  header: Header;
  /** Gone once a run has it. */
  body: Bytes | undefined;
  copies: Set<string>;
}

const holdings = new WeakMap<object, Held>();

/** Both twins may be on one machine. */
const keyOf = ({ id, party }: Header): string => `${id}-${party}`;

/** The record of a run may be taken back, and this one may not. */
const discardKeyOf = (header: Header): string => `${keyOf(header)}-discarded`;

function requireName(name: unknown): string {
  if (typeof name === 'string' && name !== '') return name;
  throw invalidInput('Give the path of a file in Node, or a name in a browser.');
}

/** It takes `body` for its own. */
export function createMaterial<Extra extends object>(
  header: Header,
  body: Bytes,
  extra: Extra,
  copies: string[] = [],
): Material & Extra {
  const held: Held = { header, body: header.isSpent ? undefined : body, copies: new Set(copies) };
  const material = Object.freeze<Material & Extra>({
    ...extra,
    id: header.id,
    party: header.party,
    protocol: header.protocol,
    circuitId: header.circuit,
    ...(header.batch && { count: header.batch.count, shared: Object.freeze([...header.batch.shared]) }),
    toBytes: () => (held.body ? encodeMaterial(header, held.body) : Promise.reject(spent())),
    async save(name) {
      const [checked, bytes] = [requireName(name), await material.toBytes()];
      held.copies.add(await platform.store.save(checked, bytes).finally(() => bytes.fill(0)));
    },
    isSpent: async () => !held.body || platform.store.isSpent(keyOf(header)),
    async discard() {
      held.body?.fill(0);
      held.body = undefined;
      for (const key of [discardKeyOf(header), keyOf(header)]) await platform.store.spend(key);
      for (const copy of held.copies) if (await isCopy(copy, header)) await platform.store.remove(copy);
      held.copies.clear();
    },
  });
  holdings.set(material, held);
  return material;
}

/** Something else may have been saved under that name since. */
async function isCopy(name: string, header: Header): Promise<boolean> {
  const found = await platform.store
    .load(name, MAX_STORED_BYTES)
    .then(decodeMaterial)
    .catch(() => undefined);
  found?.body.fill(0);
  return found !== undefined && keyOf(found.header) === keyOf(header);
}

/** With a run's messages, a copy would still give the input away. One that cannot be written must not cost the result. */
async function emptyCopies({ header, copies }: Held): Promise<void> {
  for (const copy of copies) {
    const stub = await encodeMaterial({ ...header, isSpent: true }, new Uint8Array());
    if (await isCopy(copy, header)) await platform.store.replace(copy, stub).catch(() => {});
  }
}

/** From what `toBytes` gave, or from where `save` put it. Spent material loads, so that it can be discarded. */
export async function loadMaterial(source: Uint8Array | ArrayBuffer | string): Promise<Material> {
  const given = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!isBytes(given) && typeof given !== 'string')
    throw invalidInput('loadMaterial takes the bytes from `toBytes`, or the name that was given to `save`.');
  const name = isBytes(given) ? undefined : platform.store.resolve(requireName(given));
  const bytes = name ? await platform.store.load(name, MAX_STORED_BYTES) : new Uint8Array(given as Uint8Array);
  const { header, body } = await decodeMaterial(bytes);
  return createMaterial(header, body, {}, name ? [name] : []);
}

/** The right to one use of a material's bytes. */
export interface Claim {
  body: Bytes;
  /** For a run that was called off before anything read the bytes. */
  giveBack(): Promise<void>;
  /** For any other. */
  erase(): Promise<void>;
}

export function requireMaterial(value: unknown): { header: Header; claim: () => Promise<Claim> } {
  const held = holdings.get(value as object);
  if (!held) {
    const hint =
      value instanceof Promise ? 'It is still a promise: await it.' : 'Get it from `preprocess` or `loadMaterial`.';
    throw invalidInput(`material must be material. ${hint}`);
  }
  const key = keyOf(held.header);
  async function claim(held: Held): Promise<Claim> {
    // Another copy, in this process or another, may be claimed at the same moment. Only one makes the record.
    const isFirst = held.body !== undefined && (await platform.store.spend(key));
    const { body } = held;
    if (!isFirst || !body) throw spent();
    held.body = undefined;
    return {
      body,
      async giveBack() {
        if (await platform.store.isSpent(discardKeyOf(held.header))) return void body.fill(0);
        await platform.store.unspend(key);
        held.body = body;
      },
      erase() {
        body.fill(0);
        return emptyCopies(held);
      },
    };
  }
  return { header: held.header, claim: () => claim(held) };
}
