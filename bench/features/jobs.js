// The long jobs that both the program and the page do.

import { MIR_MAPS, WORLDS } from './inputs.js';

const onEach = (inputs, map, name, request) => inputs.map((input) => ({ ...input, map, name, request }));

/** These kinds take 64 tiles at most. */
const heavy = (kind) => [
  {
    ...WORLDS[0],
    size: '3×2 tiles',
    map: 'island',
    name: `export ${kind}`,
    request: { kind, tiles: [30, 31, 32, 32] },
  },
  { ...WORLDS[0], map: 'island', name: `export ${kind}`, request: { kind } },
];

export const CHECKS = [...onEach(WORLDS, 'island', 'check'), ...onEach(MIR_MAPS, 'town', 'check')];

export const EXPORTS = [
  ...onEach(WORLDS, 'island', 'export picture', { kind: 'picture' }),
  ...onEach(MIR_MAPS, 'town', 'export picture', { kind: 'picture' }),
  ...onEach(WORLDS, 'island', 'export heights', { kind: 'heights' }),
  ...heavy('blend-maps'),
  ...heavy('gltf'),
];
