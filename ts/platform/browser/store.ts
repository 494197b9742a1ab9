// Saved material, and the record of spent material, in the origin's IndexedDB.
import { CutChooseError, invalidInput } from '../../errors.js';
import type { Store } from '../platform.js';
import type { Bytes } from '../../wire.js';

const [DATABASE, VERSION] = ['cutchoose', 1];
const TABLES = ['spent', 'material'] as const;

type Table = (typeof TABLES)[number];

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => TABLES.forEach((table) => request.result.createObjectStore(table));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('IndexedDB gave no reason'));
  });
}

/** Resolves once the change is on disk, and with nothing if it would have replaced an entry. */
async function transact<T>(table: Table, ask: (entries: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    const database = await open();
    return await new Promise<T | undefined>((resolve, reject) => {
      const transaction = database.transaction(table, 'readwrite', { durability: 'strict' });
      const request = ask(transaction.objectStore(table));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () =>
        transaction.error?.name === 'ConstraintError'
          ? resolve(undefined)
          : reject(transaction.error ?? new Error('IndexedDB gave no reason'));
    }).finally(() => database.close());
  } catch (cause) {
    const message = `Material needs IndexedDB, which failed here (${String(cause)}). Allow this site to store data.`;
    throw new CutChooseError('UNSUPPORTED', message, { cause });
  }
}

export const store: Store = {
  spend: async (key) => (await transact('spent', (entries) => entries.add(true, key))) !== undefined,
  unspend: (key) => transact('spent', (entries) => entries.delete(key)),
  isSpent: async (key) => (await transact('spent', (entries) => entries.count(key))) !== 0,

  resolve: (name) => name,
  async save(name, bytes) {
    if ((await transact('material', (entries) => entries.add(bytes, name))) !== undefined) return name;
    throw invalidInput(`Material is already saved as “${name}”. Discard that, or choose another name.`);
  },
  async load(name) {
    const bytes = await transact('material', (entries) => entries.get(name) as IDBRequest<Bytes | undefined>);
    if (bytes) return bytes;
    throw invalidInput(`No material is saved as “${name}” in this browser.`);
  },
  replace: async (name, bytes) => void (await transact('material', (entries) => entries.put(bytes, name))),
  remove: (name) => transact('material', (entries) => entries.delete(name)),
};
