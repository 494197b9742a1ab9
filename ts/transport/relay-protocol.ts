// All that a client and the relay share. The room is the last segment of the URL's path. Every message is forwarded
// as it is, so the relay speaks only through the codes with which it closes a socket.

export const ROOM_PATTERN = /^[a-z\d_]{1,64}$/;

export const CloseCode = {
  goingAway: 1001,
  unsupportedData: 1003,
  policyViolation: 1008,
  tooBig: 1009,
  roomFull: 4001,
  peerLeft: 4002,
} as const;
