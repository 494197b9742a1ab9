// The instructions that do not change the flow of control.
import { invalidCircuit } from '../errors.js';
import { BINARY, UNARY, add, greater, traps } from './arithmetic.js';
import { type Instruction, type Module, PAGE_BYTES } from './module.js';
import { requireRoom } from './pages.js';
import { type Path, pop } from './path.js';
import { type Value, factsOf, isPublic, given, known, publicTruth, resize, select, truth } from './value.js';

/** What such an instruction needs of the machine. */
export interface Context {
  readonly module: Module;
  /** With the room for the parameters. */
  readonly memoryBytes: number;
  trapIf(path: Path, condition: Value): void;
  /** Counts work toward the limit. */
  spend(steps: number): void;
}

/** What the name of an integer instruction says. */
interface Meaning {
  bits: number;
  operator: string;
  unary: (typeof UNARY)[string];
  binary: (typeof BINARY)[string];
  access?: { size: number; isStore: boolean; isSigned: boolean };
}

/** Reading a name costs more than performing most instructions. */
const meanings = new Map<string, Meaning>();

function learn(name: string): Meaning {
  const [, bits, operator = ''] = /^i(32|64)\.(\w+)$/.exec(name) ?? [];
  const [, kind, narrow, sign] = /^(load|store)(\d*)(_s)?/.exec(operator) ?? [];
  const access = { size: Number(narrow || bits) / 8, isStore: kind === 'store', isSigned: sign !== undefined };
  const meaning = { bits: Number(bits), operator, unary: UNARY[operator], binary: BINARY[operator] };
  return meanings.set(name, kind ? { ...meaning, access } : meaning).get(name) as Meaning;
}

/** `where` names the function. */
export function perform(context: Context, path: Path, instruction: Instruction, where: string): void {
  const { name, localIndex = 0, globalIndex = 0 } = instruction;
  const { stack, locals, globals } = path;
  switch (name) {
    case 'nop':
    case 'data.drop':
      return;
    case 'drop':
      return void pop(path);
    case 'local.get':
      return void stack.push(locals[localIndex] as Value);
    case 'local.set':
      return void (locals[localIndex] = pop(path));
    case 'local.tee':
      return void (locals[localIndex] = stack.at(-1) as Value);
    case 'global.get':
      return void stack.push(globals[globalIndex] as Value);
    case 'global.set':
      return void (globals[globalIndex] = pop(path));
    case 'i32.const':
    case 'i64.const':
      return void stack.push(literal(instruction));
    case 'select':
      return void stack.push(choose(pop(path), pop(path), pop(path)));
    case 'memory.size':
      return void stack.push(known(context.module.memoryBytes / PAGE_BYTES, 32));
    case 'memory.copy':
    case 'memory.fill':
      return fillOrCopy(context, path, name, where);
  }

  const { bits, operator, unary, binary, access } = meanings.get(name) ?? learn(name);
  if (unary) stack.push(unary(pop(path)));
  else if (binary) {
    const [b, a] = [pop(path), pop(path)];
    for (const condition of traps(operator, a, b)) context.trapIf(path, condition);
    stack.push(binary(a, b));
  } else if (access) {
    const { size, isStore, isSigned } = access;
    const stored = isStore ? resize(pop(path), 8 * size) : undefined;
    const address = checked(context, path, pop(path), instruction.memoryAddress?.offset ?? 0, size);
    if (stored) path.memory.store(address, stored, path.guard.wire);
    else stack.push(resize(path.memory.load(address, size), bits, isSigned));
  } else if (/f32|f64/.test(name)) throw floats(`${where} uses ${name}`);
  else
    throw invalidCircuit(
      `${where} uses the instruction ${name}, which cannot be compiled. Only integers in a memory of fixed size can.`,
    );
}

export function floats(what: string): Error {
  return invalidCircuit(`${what}. Floating point cannot be compiled: use integers, or fixed point.`);
}

export function literal({ name, literal: number }: Instruction): Value {
  if (name !== 'i64.const') return known(name === 'i32.const' ? (number as number) : 0, 32);
  const { data } = number as { data: Uint8Array };
  return known(new DataView(data.buffer, data.byteOffset).getBigUint64(0, true), 64);
}

function choose(condition: Value, no: Value, yes: Value): Value {
  const decided = publicTruth(condition);
  if (decided !== undefined) return decided ? yes : no;
  // So that a clamped index has the range of its clamp.
  const [ifFalse, ifTrue] = factsOf(condition);
  return select(truth(condition), given(ifTrue, yes), given(ifFalse, no));
}

function checked(context: Context, path: Path, base: Value, offset: number, size: number): Value {
  const [address, last] = [add(resize(base, 64), known(offset >>> 0, 64)), context.memoryBytes - size];
  context.trapIf(path, last < 0 ? known(true, 32) : greater(address, known(last, 64)));
  return address;
}

function fillOrCopy(context: Context, path: Path, name: string, where: string): void {
  const [length, source, target] = [pop(path), pop(path), pop(path)];
  if (!isPublic(length))
    throw invalidCircuit(`${where} has a ${name} whose length is secret. Write it as a loop with a public bound.`);
  const count = Number(length.least);
  requireRoom(count);
  context.spend(8 * count);
  const at = (start: Value, index: number): Value => add(start, known(index, 64));
  const [from, to] = [
    name === 'memory.copy' && checked(context, path, source, 0, count),
    checked(context, path, target, 0, count),
  ];
  const bytes = Array.from({ length: count }, (_, index) =>
    from ? path.memory.load(at(from, index), 1) : resize(source, 8),
  );
  bytes.forEach((byte, index) => path.memory.store(at(to, index), byte, path.guard.wire));
}
