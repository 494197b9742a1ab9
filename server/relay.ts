import { type IncomingMessage, type Server, createServer } from 'node:http';
import { Server as NetServer } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { requireInteger, requireOptions } from '../ts/arguments.js';
import { invalidInput } from '../ts/errors.js';
import { CLOSE_GRACE_MS, MAX_FRAME_BYTES } from '../ts/transport/pipe.js';
import { CloseCode, ROOM_PATTERN } from '../ts/transport/relay-protocol.js';
import { settlesWithin } from '../ts/waiting.js';
import { DEFAULT_HOST, DEFAULT_PORT, listen, socketUrl } from './listen.js';
import { Member } from './member.js';
import { Room } from './room.js';

export interface RelayOptions {
  /** By default loopback, so that only this machine can connect. */
  host?: string;
  /** By default 8787. 0 picks a free port. */
  port?: number;
  /** An HTTP or HTTPS server to attach to, in place of `host` and `port`. It stays open when the relay closes. */
  server?: Server;
  /** The path under which the rooms are, such as `/relay`. By default the root. */
  path?: string;
  /** A socket that shows no life for a whole interval is dropped. By default 15 seconds. */
  heartbeatMs?: number;
}

export interface Relay {
  /** What to give `connect` as `relay`. */
  readonly url: string;
  /** Disconnects everyone and stops. */
  close(): Promise<void>;
}

/** Starts a relay, which pairs sockets by room and forwards their ciphertext. */
export async function createRelay(options: RelayOptions = {}): Promise<Relay> {
  const { host, port, path, heartbeatMs, attached } = readOptions(options);
  const server =
    attached ??
    createServer((_, response) =>
      response.writeHead(426).end('This is a cutchoose relay. Connect to it with a WebSocket.\n'),
    );
  if (!attached) await listen(server, host, port);

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const rooms = new Map<string, Room>();
  const members = new Set<Member>();

  function roomCalled(name: string): Room {
    const existing = rooms.get(name);
    if (existing && !existing.hasEnded) return existing;
    const room: Room = new Room(() => rooms.get(name) === room && rooms.delete(name));
    rooms.set(name, room);
    return room;
  }

  function onUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [pathname = ''] = (request.url ?? '').split('?');
    const name = pathname.startsWith(`${path}/`) ? pathname.slice(path.length + 1) : '';
    if (ROOM_PATTERN.test(name)) {
      sockets.handleUpgrade(request, stream, head, (socket) => {
        const member = new Member(socket);
        members.add(member);
        socket.on('close', () => members.delete(member));
        roomCalled(name).admit(member);
      });
    } else if (server.listenerCount('upgrade') === 1) {
      // With other listeners the request may be theirs.
      stream.on('error', () => {}).end('HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n', () => stream.destroy());
    }
  }

  server.on('upgrade', onUpgrade);
  const heartbeat = setInterval(() => members.forEach((member) => member.beat()), heartbeatMs).unref();

  async function shutDown(): Promise<void> {
    clearInterval(heartbeat);
    server.off('upgrade', onUpgrade);
    members.forEach((member) => member.close(CloseCode.goingAway));
    await settlesWithin(CLOSE_GRACE_MS, new Promise((resolve) => sockets.close(resolve)));
    members.forEach(({ socket }) => socket.terminate());
    if (!attached) await new Promise((resolve) => server.close(resolve).closeAllConnections());
  }

  // An attached server may start listening later.
  let base = attached ? undefined : socketUrl(server);
  let closing: Promise<void> | undefined;
  return {
    get url() {
      return (base ??= socketUrl(server)) + path;
    },
    close: () => (closing ??= shutDown()),
  };
}

function readOptions(options: unknown): Required<Omit<RelayOptions, 'server'>> & { attached: Server | undefined } {
  const given = requireOptions(options, 'createRelay', ['host', 'port', 'server', 'path', 'heartbeatMs']);
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, path = '', heartbeatMs = 15_000, server } = given;
  if (typeof host !== 'string' || host === '') throw invalidInput('host must be a name or an IP address.');
  if (typeof path !== 'string' || !/^(\/[\w.~-]+)*\/?$/.test(path)) throw invalidInput("path must look like '/relay'.");
  if (server !== undefined && !(server instanceof NetServer))
    throw invalidInput('server must be a server of node:http or node:https.');
  if (server !== undefined && (given.host ?? given.port) !== undefined)
    throw invalidInput('Give either `server`, or `host` and `port`.');
  return {
    host,
    port: requireInteger(port, 'port', 0, 65_535),
    path: path.replace(/\/$/, ''),
    heartbeatMs: requireInteger(heartbeatMs, 'heartbeatMs', 1, 2 ** 31 - 1),
    attached: server as Server | undefined,
  };
}
