// The public API of `cutchoose/server`. Whatever is exported here keeps working in every later release.
export type { RelayLimits } from './limits.js';
export type { RelayEvent } from './monitor.js';
export type { ServiceOffer } from './offer.js';
export type { RelayOptions } from './options.js';
export { createRelay } from './relay.js';
export type { Relay } from './relay.js';
export { createService } from './service.js';
export type { Service, ServiceOptions, ServiceRequest } from './service.js';
