// AES-256-GCM frames. Each direction has its own key, and each side counts the frames itself and uses the count as the
// nonce, so a frame that is changed, dropped, repeated, reordered or reflected does not decrypt.
import type { Bytes } from '../core/messages.js';
import { CutChooseError } from '../errors.js';
import type { Pipe } from '../transport/pipe.js';

export interface Keys {
  sending: Bytes;
  receiving: Bytes;
}

function counter(): () => AesGcmParams {
  let count = 0n;
  return () => {
    const iv = new Uint8Array(12);
    new DataView(iv.buffer).setBigUint64(4, count++);
    return { name: 'AES-GCM', iv };
  };
}

async function importKey(bytes: Bytes, usage: KeyUsage): Promise<CryptoKey> {
  const key = await crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, [usage]);
  bytes.fill(0);
  return key;
}

export async function encryptedPipe(pipe: Pipe, keys: Keys): Promise<Pipe> {
  const [sendingKey, receivingKey] = await Promise.all([
    importKey(keys.sending, 'encrypt'),
    importKey(keys.receiving, 'decrypt'),
  ]);
  const [nextToSend, nextToReceive] = [counter(), counter()];
  let sent: Promise<unknown> = Promise.resolve();

  return {
    send(frame) {
      // Frames are encrypted side by side and sent in order.
      const sealing = crypto.subtle.encrypt(nextToSend(), sendingKey, frame);
      sent = Promise.all([sealing, sent]).then(
        ([sealed]) => pipe.send(new Uint8Array(sealed)),
        () => pipe.close(),
      );
    },
    unsentBytes: () => pipe.unsentBytes(),
    async receive() {
      const sealed = await pipe.receive();
      try {
        return new Uint8Array(await crypto.subtle.decrypt(nextToReceive(), receivingKey, sealed));
      } catch {
        throw new CutChooseError(
          'TAMPERED',
          'A message was changed on its way here. Connect again, if you can through another relay or network.',
        );
      }
    },
    close: () => sent.then(() => pipe.close()),
  };
}
