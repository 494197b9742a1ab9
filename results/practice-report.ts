// What the PRACTICE report D14.3 (2016) publishes about multiplication triples. Its chapter 2 ran C++ on two machines
// with sixteen cores each, and its chapter 4 on two desktops, or on two small servers in the United States and Japan.
import type { Link, TripleResult } from './format.js';

/** The slow link of both chapters, whose round trip takes 170 ms. */
export const WAN = { latencyMs: 85, megabitsPerSecond: 70 };
export const REPORTS_COUNT = 100_000;
export const TRIPLE_WIDTHS = [8, 16, 32, 64] as const;

/** Each method's figure for each of the widths. */
type Rows = Record<string, number[]>;
type Times = Record<'fast' | 'wan', Rows>;

/** Table 2.3, in bits. */
const TRANSFER_BITS: Rows = { gilboa: [2120, 4368, 9248, 20_544], kk13: [1320, 3120, 7430, 18_624] };

/** Table 2.4 on four threads. Of its two hashes for the 1-out-of-2 extension, these are for the faster, AES. */
const SECONDS_IN_ALL: Times = {
  fast: { gilboa: [0.53, 0.96, 1.71, 3.25], kk13: [1.13, 2.15, 3.05, 5.31] },
  wan: { gilboa: [3.9, 7.61, 15.45, 33.89], kk13: [3.84, 8.39, 16.55, 38.26] },
};

/** The rows for long-term security of table 4.2. */
const HOMOMORPHIC_BYTES: Rows = { paillier: [1551, 1555, 1563, 1579], dgk: [1152, 1152, 1152, 1152] };
const MICROSECONDS_EACH: Times = {
  fast: { paillier: [4309, 4374, 4565, 4957], dgk: [534, 629, 929, 2005], gilboa: [3, 6, 11, 27] },
  wan: { paillier: [12_990, 13_080, 13_805, 14_614], dgk: [1894, 2118, 3049, 6319], gilboa: [46, 82, 110, 224] },
};

function lookUp(rows: Rows, { method, bits }: TripleResult): number | undefined {
  return rows[method]?.[TRIPLE_WIDTHS.findIndex((width) => width === bits)];
}

function rowsFor({ latencyMs, megabitsPerSecond }: Link, { fast, wan }: Times): Rows {
  if (latencyMs === WAN.latencyMs && megabitsPerSecond === WAN.megabitsPerSecond) return wan;
  return latencyMs || megabitsPerSecond ? {} : fast;
}

export interface PublishedTriples {
  bytesEach: number | undefined;
  /** From table 2.4, for its own count only. */
  wallMs: number | undefined;
  /** From table 4.2. */
  microsecondsEach: number | undefined;
}

export function publishedTriples(result: TripleResult): PublishedTriples {
  const bits = lookUp(TRANSFER_BITS, result);
  const seconds = result.count === REPORTS_COUNT ? lookUp(rowsFor(result.link, SECONDS_IN_ALL), result) : undefined;
  return {
    bytesEach: bits ? bits / 8 : lookUp(HOMOMORPHIC_BYTES, result),
    wallMs: seconds && Math.round(1000 * seconds),
    microsecondsEach: lookUp(rowsFor(result.link, MICROSECONDS_EACH), result),
  };
}
