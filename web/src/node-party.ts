// The Node party that the page's server hosts.
import { CutChooseError, type ErrorCode } from 'cutchoose';
import type { Invitation } from './invitation.js';

interface Reply {
  inputs?: Record<string, string | string[]>;
  error?: { code: ErrorCode; message: string };
}

/** Resolves after the run, with the input that the Node party chose. */
export async function inviteNodeParty(invitation: Invitation): Promise<string> {
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(invitation) };
  const { inputs, error } = await fetch('opponent', request)
    .then((response) => response.json() as Promise<Reply>)
    .catch((): Reply => ({}));
  if (inputs) return Object.values(inputs).flat().join(', ');
  throw new CutChooseError(
    error?.code ?? 'UNSUPPORTED',
    error?.message ?? 'This server has no Node party. Open a second tab instead.',
  );
}
