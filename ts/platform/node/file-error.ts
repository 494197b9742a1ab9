import { CutChooseError } from '../../errors.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EEXIST: 'it exists already',
  EACCES: 'permission is denied',
};

export function fileError(doing: string, path: string, thrown: unknown): CutChooseError {
  if (thrown instanceof CutChooseError) return thrown;
  const { code = '', message } = thrown as NodeJS.ErrnoException;
  return new CutChooseError('INVALID_INPUT', `Cannot ${doing} ${path}: ${REASONS[code] ?? message}.`, {
    cause: thrown,
  });
}
