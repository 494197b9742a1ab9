// One party of the benchmark, in a process of its own. It uses the public API, as an application would.
import { toCutChooseError } from '../../errors.js';
import { type Circuit, type Connection, connect } from '../../index.js';
import type { Orders, Reply } from './party-process.js';
import { loadSubject } from './subjects.js';

let circuit: Circuit;
let connection: Connection;

const handlers: { [Name in keyof Orders]: (argument: Orders[Name][0]) => Promise<Orders[Name][1]> } = {
  async load(spec) {
    ({ circuit } = await loadSubject(spec));
  },
  async connect(options) {
    connection = await connect({ ...options, timeoutMs: Infinity });
  },
  async run(options) {
    const start = performance.now();
    const result = await connection.run({ ...options, circuit });
    const elapsedMs = performance.now() - start;
    await connection.close();
    // The memory is that of the whole process so far, workers and Node itself included.
    return { ...result, elapsedMs, peakMemoryBytes: 1024 * process.resourceUsage().maxRSS };
  },
};

async function obey<Name extends keyof Orders>(name: Name, argument: Orders[Name][0]): Promise<Reply> {
  try {
    return { value: await handlers[name](argument) };
  } catch (thrown) {
    const { code, message } = toCutChooseError(thrown);
    return { error: { code, message } };
  }
}

process.on(
  'message',
  ([name, argument]: [keyof Orders, never]) => void obey(name, argument).then((reply) => process.send?.(reply)),
);
process.on('disconnect', () => process.exit());
