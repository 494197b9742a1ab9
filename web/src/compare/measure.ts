// One timed run of a protocol between two workers of this tab.
import { type Party, type ProtocolInfo, runLocal } from 'cutchoose';
import type { CaseResult } from '../../../results/format.js';
import { summarise } from '../../../results/summarise.js';
import { thesisAudience } from '../../../results/thesis.js';
import type { PageFunction } from '../functions.js';

export async function measure(
  { id, load, examples }: PageFunction,
  protocol: ProtocolInfo,
  signal: AbortSignal,
  onFraction: (fraction: number) => void,
): Promise<CaseResult> {
  const circuit = await load();
  const inputs = Object.fromEntries(circuit.inputs.map(({ name, party }) => [name, examples[party]]));
  const options = { circuit, inputs, protocol: protocol.id, reveal: thesisAudience(protocol.id), signal };
  // A short run that is not timed starts the workers, and lets the browser optimise the module.
  await runLocal({ ...options, statisticalSecurity: 1 });

  const fractions: Record<Party, number> = { alice: 0, bob: 0 };
  const start = performance.now();
  const { alice, bob } = await runLocal({
    ...options,
    onProgress({ party, fraction }) {
      fractions[party] = fraction;
      onFraction((fractions.alice + fractions.bob) / 2);
    },
  });
  const elapsedMs = performance.now() - start;

  const [found, expected] = [bob.outputs, await circuit.evaluate(inputs)].map((outputs) =>
    Object.values(outputs).join(),
  );
  if (found !== expected) throw new Error(`${protocol.id} gave a wrong output. This is a bug in cutchoose.`);
  const run = { alice: { ...alice, elapsedMs }, bob: { ...bob, elapsedMs } };
  return summarise({ spec: id, circuit, protocol, link: {}, connection: 'new' }, [run]);
}
