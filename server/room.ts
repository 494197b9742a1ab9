// Two members whose messages go to each other. The relay never looks inside one.
import { CloseCode } from '../ts/transport/relay-protocol.js';
import type { Member } from './member.js';

/** What a member may send before its partner arrives. An honest one sends a single short greeting. */
const MAX_EARLY = { messages: 16, bytes: 64 * 2 ** 10 };

export class Room {
  readonly #members: Member[] = [];
  #early: Buffer[] = [];
  readonly #onEnd: () => void;

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  /** A room ends with its first departure, so nobody can take over a departed member's place. */
  get hasEnded(): boolean {
    return this.#members.some((member) => !member.isOpen);
  }

  admit(member: Member): void {
    const [first, second] = this.#members;
    if (second) return member.close(CloseCode.roomFull);
    this.#members.push(member);
    member.socket.on('message', (message: Buffer, isBinary) => {
      if (isBinary) this.#pass(message, member);
      else member.close(CloseCode.unsupportedData);
    });
    member.socket.on('close', () => {
      this.#onEnd();
      this.#partnerOf(member)?.close(CloseCode.peerLeft);
    });
    if (first) this.#early.splice(0).forEach((message) => member.forward(message, first));
  }

  #partnerOf(member: Member): Member | undefined {
    return this.#members.find((other) => other !== member);
  }

  #pass(message: Buffer, sender: Member): void {
    const partner = this.#partnerOf(sender);
    if (partner) return partner.forward(message, sender);
    this.#early.push(message);
    const bytes = this.#early.reduce((sum, { length }) => sum + length, 0);
    if (this.#early.length > MAX_EARLY.messages || bytes > MAX_EARLY.bytes) {
      this.#early = [];
      sender.close(CloseCode.policyViolation);
    }
  }
}
