// One socket in a room: back-pressure toward its partner, and signs of life.
import type { WebSocket } from 'ws';

/** A sender is paused while more than this waits to go out to its partner. */
const HIGH_WATER_BYTES = 2 ** 20;
/** What a queued message costs beyond its bytes, so that a flood of empty ones is held back too. */
const BYTES_PER_MESSAGE = 1024;

export class Member {
  readonly socket: WebSocket;
  #seenAlive = true;
  #queuedBytes = 0;

  constructor(socket: WebSocket) {
    this.socket = socket;
    const noteLife = (): boolean => (this.#seenAlive = true);
    socket.on('pong', noteLife).on('message', noteLife);
    // ws follows every error with a close, which is what the room listens for.
    socket.on('error', () => {});
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  /** Sends this member what `sender` sent, and stops reading from the sender while this one lags. */
  forward(message: Buffer, sender: Member): void {
    if (!this.isOpen) return;
    const bytes = message.length + BYTES_PER_MESSAGE;
    this.#queuedBytes += bytes;
    this.socket.send(message, () => {
      this.#queuedBytes -= bytes;
      if (!sender.socket.isPaused || this.#queuedBytes > HIGH_WATER_BYTES) return;
      // A slow reader's pong is stuck behind the data, but it is reading.
      this.#seenAlive = true;
      sender.socket.resume();
    });
    if (this.#queuedBytes > HIGH_WATER_BYTES) sender.socket.pause();
  }

  /** Drops the socket if it has shown no life since the last beat. */
  beat(): void {
    // The pongs of a paused socket go unread, through no fault of its own.
    const excused = this.socket.isPaused && this.#queuedBytes === 0;
    if (!this.#seenAlive && !excused) return this.socket.terminate();
    this.#seenAlive = excused;
    this.socket.ping();
  }

  /** What is already queued goes out first. */
  close(code: number): void {
    this.socket.resume();
    this.socket.close(code);
  }
}
