// Saved material as files, and the record of spent material as a folder with an empty file for each.
import { type FileHandle, access, mkdir, open, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { CutChooseError, limitExceeded } from '../../errors.js';
import type { Store } from '../platform.js';
import { fileError } from './file-error.js';

const codeOf = (thrown: unknown): string | undefined => (thrown as NodeJS.ErrnoException).code;

/** The number is the version of the record's format. */
function recordFolder(): string {
  const { CUTCHOOSE_STATE_DIR: own, XDG_STATE_HOME: all = '' } = process.env;
  const folder = own || join(isAbsolute(all) ? all : join(homedir(), '.local', 'state'), 'cutchoose');
  // There would be another record for each working directory.
  if (!isAbsolute(folder)) throw new Error(`${folder} is not an absolute path`);
  return join(folder, 'spent-1');
}

async function inRecord<T>(task: (folder: string) => Promise<T>): Promise<T> {
  try {
    return await task(recordFolder());
  } catch (cause) {
    const message = `The record of spent material cannot be kept (${(cause as Error).message}). Set CUTCHOOSE_STATE_DIR to a folder that lasts and can be written.`;
    throw new CutChooseError('UNSUPPORTED', message, { cause });
  }
}

async function using<T>(opening: Promise<FileHandle>, task: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await opening;
  return task(file).finally(() => file.close());
}

export const store: Store = {
  spend: (key) =>
    inRecord(async (folder) => {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      try {
        // Windows cannot flush a folder, and there the file's own flush covers its name.
        await using(open(join(folder, key), 'wx', 0o600), async (file) =>
          process.platform === 'win32' ? file.sync() : using(open(folder), (entries) => entries.sync()),
        );
        return true;
      } catch (thrown) {
        if (codeOf(thrown) === 'EEXIST') return false;
        throw thrown;
      }
    }),
  unspend: (key) => inRecord((folder) => rm(join(folder, key), { force: true })),
  isSpent: (key) =>
    inRecord((folder) =>
      access(join(folder, key)).then(
        () => true,
        (thrown: Error) => (codeOf(thrown) === 'ENOENT' ? false : Promise.reject(thrown)),
      ),
    ),

  resolve: (path) => resolve(path),
  async save(path, bytes) {
    await using(open(path, 'wx', 0o600), async (file) => {
      try {
        await file.writeFile(bytes);
        await file.sync();
      } catch (thrown) {
        await rm(path, { force: true });
        throw thrown;
      }
    }).catch((thrown: unknown) => Promise.reject(fileError('write', path, thrown)));
    return resolve(path);
  },
  load: (path, mostBytes) =>
    using(open(path), async (file) => {
      const stats = await file.stat();
      if (stats.size > mostBytes) throw limitExceeded(`Material is limited to 256 MiB, and ${path} is larger.`);
      // A device could be read for ever.
      if (!stats.isFile() && !stats.isDirectory()) throw new Error('it is not a regular file');
      return file.readFile();
    }).catch((thrown: unknown) => Promise.reject(fileError('read', path, thrown))),
  replace: (path, bytes) => writeFile(path, bytes),
  remove: (path) =>
    rm(path, { force: true }).catch((thrown: unknown) => Promise.reject(fileError('delete', path, thrown))),
};
