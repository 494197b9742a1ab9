// Any bytes are refused by `loadMaterial`, or load as material that saves and loads again.
const assert = require('node:assert');
const { createHash } = require('node:crypto');
const { CutChooseError, loadMaterial } = require('../../dist/node/index.cjs');

/** Resolves to `accepted`, or to why the bytes did not load. */
exports.fuzz = async (bytes) => {
  // With a true checksum, or nothing behind that would be reached.
  const content = bytes.subarray(0, -32);
  const sealed = Buffer.concat([content, createHash('sha256').update(content).digest()]);
  try {
    const material = await loadMaterial(sealed);
    assert.deepStrictEqual((await loadMaterial(await material.toBytes())).id, material.id);
    return 'accepted';
  } catch (error) {
    if (error instanceof CutChooseError && error.check?.startsWith('material-')) return error.message;
    throw error;
  }
};
