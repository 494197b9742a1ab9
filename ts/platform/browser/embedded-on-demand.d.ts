// The build writes this module.
declare const embedded: import('./loader.js').Embedded;
export default embedded;
