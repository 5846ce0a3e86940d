// Cargo's runner for the core's unit tests on wasm. It checks the stored hashes.
//
// Usage: node .ci/wasm-hash.mjs TESTS.wasm +simd128|-simd128

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

const [file, feature] = process.argv.slice(2);
const { exports: core } = (await WebAssembly.instantiate(await readFile(file))).instance;

assert.equal(Boolean(core.uses_vectors()), feature === "+simd128", "it runs on the wrong instructions");
assert(core.figure_count() > 0);
for (let figure = 0; figure < core.figure_count(); figure++) {
  const hash = core.computed_hash(figure);
  assert.equal(hash, core.stored_hash(figure), `hash ${figure} differs with ${feature}`);
  console.log(`${feature}: ${BigInt.asUintN(64, hash).toString(16)}, as stored`);
}
