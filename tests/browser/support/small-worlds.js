// One small map of each game, drawn from many files, for tests that make those files fail.

import { temporaryFolder } from './folders.js';
import { ART, image, library, map, viewOf } from './mir-files.js';
import { above, painted, TEXTURES, texture } from './terrain.js';
import { blp, CHUNK, TILE, terrainMap } from './terrain-files.js';

export const SMALL = [96, 64];
export const STRIPES = 16;
export const stripe = (nth) => texture(`stripe${nth}`);
export const colourOf = (nth) => [(nth * 67) % 256, (nth * 131 + 90) % 256, (nth * 29 + 160) % 256, 255];

/** The floor of `field`. With `shift` it has other colours, and with `filler` its images lie elsewhere in the file. */
export const floorLibrary = ({ shift = 0, filler = 0 } = {}) =>
  library(Array.from({ length: 40 }, (_, nth) => image(96, 64 + filler, colourOf(nth + shift), [0, 0], 0)));
export const FLOOR = `${ART}/Tiles.Lib`;

/** Two views of each map, which need different files. */
export const VIEWS = {
  vale: [above([TILE / 2, TILE / 2], 11 * CHUNK, 90), above([3.5 * TILE, TILE / 2], 11 * CHUNK, 90)],
  field: [viewOf(10, 10), viewOf(150, 10)],
};

let files;

/** A data root with `vale`, whose tiles 32,32 and 35,32 have stripes of their own textures, and `field`. */
export function smallWorlds(t) {
  files ??= {
    ...terrainMap({
      tiles: [
        [32, 32],
        [35, 32],
      ],
      chunk: ({ column, tile }) => ({
        layers: [{ texture: stripe(tile[0] === 32 ? column : STRIPES + (column % 2)) }],
      }),
    }),
    ...Object.fromEntries(Array.from({ length: STRIPES + 2 }, (_, nth) => [stripe(nth), blp(colourOf(nth))])),
    'Map/field.map': map(200, 24, (x, y) => ({ back: Math.floor(x / 10) * 2 + ((y >> 1) & 1), front: x % 3 ? -1 : 0 })),
    [FLOOR]: floorLibrary(),
    [`${ART}/Objects.Lib`]: library([image(20, 20, [255, 255, 255])]),
  };
  return temporaryFolder(t, files);
}

/** A data root with the map `plain`, of green tiles. */
export function plain(t, tiles) {
  const [tile] = Object.values(terrainMap({ wdtFlags: null, chunk: () => painted('green') }));
  const copies = tiles.map(([x, y]) => [`World/Maps/plain/plain_${x}_${y}.adt`, tile]);
  return temporaryFolder(t, { ...TEXTURES, ...Object.fromEntries(copies) });
}

/** Code that makes the timers of a page or worker run so many times faster. */
export const hastyTimers = (factor) =>
  `{ const slow = setTimeout; globalThis.setTimeout = (call, ms, ...rest) => slow(call, ms / ${factor}, ...rest); }`;

export const WORKER_SCRIPTS = /\/scripts\/.*worker\.js$/;
/** A fault for the test server, under which workers wait and give up sooner. */
export const hastyWorkers = (factor) => ({ match: WORKER_SCRIPTS, prelude: hastyTimers(factor) });
