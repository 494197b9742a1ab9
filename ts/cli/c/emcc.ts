// Compiles a C function to a WebAssembly module with Emscripten.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { isScalar, layoutOf } from '../../compile/layout.js';
import type { WasmParameter } from '../../compile/index.js';
import { CutChooseError, invalidCircuit } from '../../errors.js';
import { type CFunction, type Declared, findFunction } from './declarations.js';

/** The function that the module exports. It calls the user's. */
export const ENTRY = 'cutchoose_entry';

/**
 * These take the place of the C library's. Its copying branches on alignment, which for a secret length gives a great many
 * paths, and its ways to stop need imports.
 */
const SUPPORT = `
#define WEAK __attribute__((weak))
typedef unsigned char byte;
WEAK void *memset(void *to, int value, unsigned long count) {
  for (unsigned long i = 0; i < count; i++) ((byte *)to)[i] = value;
  return to;
}
WEAK void *memcpy(void *to, const void *from, unsigned long count) {
  for (unsigned long i = 0; i < count; i++) ((byte *)to)[i] = ((const byte *)from)[i];
  return to;
}
WEAK void *memmove(void *to, const void *from, unsigned long count) {
  if (to < from) return memcpy(to, from, count);
  while (count--) ((byte *)to)[count] = ((const byte *)from)[count];
  return to;
}
WEAK void abort(void) { __builtin_trap(); }
WEAK void exit(int status) { __builtin_trap(); }
WEAK void __assert_fail(const char *test, const char *file, int line, const char *function) { __builtin_trap(); }
`;

export interface Source {
  file: string;
  /** For the preprocessor. */
  flags: string[];
}

async function emcc(args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(process.env.EMCC ?? 'emcc', args, { maxBuffer: 2 ** 28 })).stdout;
  } catch (cause) {
    const { stderr = '', code } = cause as { stderr?: string; code?: unknown };
    if (typeof code === 'number')
      throw invalidCircuit(`emcc failed:\n${stderr.replace(/^emcc: error: '.*' failed.*$/m, '').trim()}`);
    const cure = 'Install Emscripten (https://emscripten.org) and put emcc on the PATH, or its path in EMCC.';
    throw new CutChooseError('UNSUPPORTED', `emcc could not be run. ${cure}`, { cause });
  }
}

export async function readFunction({ file, flags }: Source, name: string | undefined): Promise<CFunction> {
  return findFunction(await emcc(['-fsyntax-only', '-Xclang', '-ast-print', ...flags, resolve(file)]), name);
}

/** `described` has the function's parameters, and then its result if it has one, which the entry writes to a pointer. */
export async function buildModule(
  { file, flags }: Source,
  func: CFunction,
  described: WasmParameter[],
): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), 'cutchoose-'));
  const module = join(folder, 'entry.wasm');
  async function compile(name: string, source: string, more: string[]): Promise<string> {
    await writeFile(join(folder, `${name}.c`), source);
    // Unrolling would change what --unwind counts.
    await emcc(['-O2', '-fno-unroll-loops', '-c', ...more, join(folder, `${name}.c`), '-o', join(folder, `${name}.o`)]);
    return join(folder, `${name}.o`);
  }
  try {
    const objects = [
      await compile('entry', entrySource(func, described), [...flags, '-include', resolve(file)]),
      await compile('support', SUPPORT, ['-fno-builtin']),
    ];
    // Linking is unoptimised, which keeps the functions' names.
    await emcc([
      '-O0',
      '-g2',
      '--no-entry',
      '-sERROR_ON_UNDEFINED_SYMBOLS=0',
      '-sSTACK_SIZE=1MB',
      `-sEXPORTED_FUNCTIONS=_${ENTRY}`,
      ...objects,
      '-o',
      module,
    ]);
    return await readFile(module);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function entrySource({ name, parameters, result }: CFunction, described: WasmParameter[]): string {
  const all = [...parameters, ...(result ? [result] : [])];
  const declare = ({ type, to }: WasmParameter, index: number): string =>
    `${!isScalar(type) || to ? 'void *' : type.bits > 32 ? 'long long ' : 'int '}cutchoose_${index}`;
  const pass = ({ type, isPointer, specifier }: Declared, index: number): string =>
    `${type.kind === 'struct' && !isPointer ? `*(${specifier} *)` : ''}cutchoose_${index}`;
  const assign = result ? `*(${result.specifier} *)cutchoose_${parameters.length} = ` : '';
  const checks = all.map(
    ({ name, specifier, specified }) =>
      `_Static_assert(sizeof(${specifier}) == ${layoutOf(specified).size}, "${name} has an unusual layout, as by #pragma pack");`,
  );
  return `${checks.join('\n')}\nvoid ${ENTRY}(${described.map(declare).join(', ') || 'void'}) { ${assign}${name}(${parameters.map(pass).join(', ')}); }\n`;
}
