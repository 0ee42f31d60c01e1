// The types are in types.d.ts. This file lets index.js pass them on.
export {};
