// Material as bytes. This is a stored format: a change to it needs a new version, and old files must still open.
//
// It is the signature, the version and the header's length as 32-bit little-endian numbers, the header in JSON, the
// protocol's own bytes, and the SHA-256 of all that. Every version keeps the signature, its number and the checksum.
import { equalBytes } from '@noble/curves/utils.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { isRecord } from '../arguments.js';
import type { BatchShape } from '../circuit/batch.js';
import { CutChooseError } from '../errors.js';
import { AUDIENCES, type Audience, PARTIES, type Party } from '../parties.js';
import { requireWebCrypto } from '../platform/support.js';
import type { ProtocolSettings } from '../protocol-settings.js';
import { type ProtocolId, protocols } from '../protocols.js';
import { type Bytes, WIRE_VERSION, parseJson } from '../wire.js';

export interface Header {
  /** It fixes the lowering and the layout of the protocol's bytes. */
  wireVersion: number;
  /** The same for both twins. */
  id: string;
  party: Party;
  circuit: string;
  protocol: ProtocolId;
  statisticalSecurity: number;
  reveal: Audience;
  options: ProtocolSettings;
  batch?: BatchShape | undefined;
  /** Set in the stub that replaces a saved copy once it is spent. That has none of the protocol's bytes. */
  isSpent?: true;
}

const SIGNATURE = utf8ToBytes('cutchoose material\n');
const VERSION = 1;
const HEADER_START = SIGNATURE.length + 8;
const CHECKSUM_BYTES = 32;
/** It has room for the names of a batch's shared inputs. */
const MAX_HEADER_BYTES = 2 ** 24;
export const MAX_STORED_BYTES = HEADER_START + MAX_HEADER_BYTES + 2 ** 28 + CHECKSUM_BYTES;

type Refusal = 'damaged' | 'version' | 'mismatch' | 'spent';

export function refuse(why: Refusal, message: string): CutChooseError {
  return new CutChooseError('INVALID_INPUT', message, { check: `material-${why}` });
}

export function damaged(how: string): CutChooseError {
  return refuse('damaged', `This material is damaged: ${how}. Preprocess again.`);
}

export function spent(): CutChooseError {
  return refuse('spent', 'This material is spent. A second use would give away both inputs, so preprocess again.');
}

async function checksum(bytes: Bytes): Promise<Bytes> {
  requireWebCrypto();
  return new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
}

/** It has copied `body` by the time that it returns its promise. */
export async function encodeMaterial(header: Header, body: Bytes): Promise<Bytes> {
  const json = utf8ToBytes(JSON.stringify(header));
  const bytes = concatBytes(SIGNATURE, new Uint8Array(8), json, body, new Uint8Array(CHECKSUM_BYTES));
  const numbers = new DataView(bytes.buffer, SIGNATURE.length);
  numbers.setUint32(0, VERSION, true);
  numbers.setUint32(4, json.length, true);
  bytes.set(await checksum(bytes.subarray(0, -CHECKSUM_BYTES)), bytes.length - CHECKSUM_BYTES);
  return bytes;
}

/** The body is a view of `bytes`. */
export async function decodeMaterial(bytes: Bytes): Promise<{ header: Header; body: Bytes }> {
  if (!equalBytes(bytes.subarray(0, SIGNATURE.length), SIGNATURE))
    throw refuse('damaged', 'This is not material from `preprocess`, or its start is damaged.');
  const content = bytes.subarray(0, -CHECKSUM_BYTES);
  if (content.length < HEADER_START || !equalBytes(await checksum(content), bytes.subarray(-CHECKSUM_BYTES)))
    throw damaged('it was changed or cut short, and no longer matches its checksum');

  const numbers = new DataView(bytes.buffer, bytes.byteOffset + SIGNATURE.length);
  const [version, length] = [numbers.getUint32(0, true), numbers.getUint32(4, true)];
  const header = length <= MAX_HEADER_BYTES ? parseJson(content.subarray(HEADER_START, HEADER_START + length)) : {};
  if (version > VERSION || (isRecord(header) && isFromLater(header)))
    throw refuse('version', 'This material is from a later cutchoose. Update this one.');
  if (version !== VERSION || !isHeader(header)) throw damaged('its header cannot be read');
  return { header, body: content.subarray(HEADER_START + length) };
}

function isFromLater({ wireVersion, protocol }: Record<string, unknown>): boolean {
  const isUnknown = typeof protocol === 'string' && !protocols.some(({ id }) => id === protocol);
  return isUnknown || (typeof wireVersion === 'number' && wireVersion > WIRE_VERSION);
}

const isHex = (digits: number) => (value: unknown) =>
  typeof value === 'string' && value.length === digits && /^[\da-f]*$/.test(value);
const isOneOf = (allowed: readonly unknown[]) => (value: unknown) => allowed.includes(value);

function isHeader(value: unknown): value is Header {
  const fields: Record<keyof Header, (value: unknown) => boolean> = {
    wireVersion: isOneOf([WIRE_VERSION]),
    // It becomes part of a file's name.
    id: isHex(32),
    party: isOneOf(PARTIES),
    circuit: isHex(64),
    protocol: isOneOf(protocols.filter(({ preprocesses }) => preprocesses).map(({ id }) => id)),
    statisticalSecurity: Number.isSafeInteger,
    reveal: isOneOf(AUDIENCES),
    // A run reads them as it would its own.
    options: isRecord,
    batch: (batch) =>
      batch === undefined || (isRecord(batch) && Number.isSafeInteger(batch.count) && Array.isArray(batch.shared)),
    isSpent: isOneOf([undefined, true]),
  };
  return isRecord(value) && Object.entries(fields).every(([name, isValid]) => isValid(value[name]));
}
