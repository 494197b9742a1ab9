import { circuits, estimate } from 'cutchoose';
import { expect, test } from 'vitest';

function choose(n, k) {
  let result = 1n;
  for (let i = 1; i <= k; i++) result = (result * BigInt(n - k + i)) / BigInt(i);
  return result;
}

// For each protocol: the step between numbers of circuits, the number at 40 bits, and the best cheat's odds as a fraction.
const FORMULAS = {
  hke: { step: 2, at40: 44, odds: (s) => [1n, choose(s, s / 2)] },
};

test.each(Object.entries(FORMULAS))(
  '%s has the fewest circuits that reach each security level',
  async (protocol, { step, at40, odds }) => {
    const circuit = await circuits.add(1);
    for (let bits = 1; bits <= 128; bits++) {
      let fewest = step;
      while (odds(fewest)[0] << BigInt(bits) > odds(fewest)[1]) fewest += step;
      const { parameters } = await estimate({ circuit, protocol, statisticalSecurity: bits });
      expect(parameters.circuits, `${bits} bits`).toBe(fewest);
      expect((parameters.cheatingBound * Number(odds(fewest)[1])) / Number(odds(fewest)[0])).toBeCloseTo(1, 10);
      if (bits === 40) expect(fewest).toBe(at40);
    }
  },
);
