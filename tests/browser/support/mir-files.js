// Writes small Mir maps and libraries of plain colours, so that tests can say what each pixel must be.

import { gunzipSync, gzipSync } from 'node:zlib';

export const CELL = [48, 32];
export const ART = 'Data/Map/WemadeMir2';

/** The view whose canvas, of `size`, has the top left of cell (x, y) at its own top left. */
export const viewFrom = (x, y, size) => ({ center: [48 * x + size[0] / 2, 32 * y + size[1] / 2], zoom: 1 });
/** The view with a cell at the canvas's centre. */
export const viewOf = (x, y, zoom = 1) => ({ center: [48 * x + 24, 32 * y + 16], zoom });

/** An image of one colour, `[red, green, blue, alpha?]`, or of `colour(x, y)`. */
export function image(width, height, colour, [x, y] = [0, 0], level = 1) {
  const bgra = Buffer.alloc(width * height * 4);
  const bytes = ([red, green, blue, alpha = 255]) => [blue, green, red, alpha];
  if (Array.isArray(colour)) bgra.fill(Buffer.from(bytes(colour)));
  else for (let at = 0; at < width * height; at++) bgra.set(bytes(colour(at % width, Math.floor(at / width))), 4 * at);
  const data = gzipSync(bgra, { level });
  const header = Buffer.alloc(17);
  for (const [nth, value] of [width, height, x, y].entries()) header.writeInt16LE(value, 2 * nth);
  header.writeInt32LE(data.length, 13);
  return Buffer.concat([header, data]);
}

/** A `.Lib` v2. Holes in `images` are empty slots. */
export function library(images) {
  const stored = Array.from(images, (bytes) => bytes ?? Buffer.alloc(17));
  const head = Buffer.alloc(8 + 4 * stored.length);
  head.writeInt32LE(2);
  head.writeInt32LE(stored.length, 4);
  let position = head.length;
  for (const [nth, bytes] of stored.entries()) {
    head.writeInt32LE(position, 8 + 4 * nth);
    position += bytes.length;
  }
  return Buffer.concat([head, ...stored]);
}

/**
 * A map of Crystal's own type. `cell(x, y)` gives any of `back`, `middle` and `front` (indices into Tiles, Smtiles and
 * Objects), `frontLibrary`, `blocked`, `door`, `doorStep`, `animation`, `middleAnimation` and `light`.
 */
export function map(width, height, cell) {
  const file = Buffer.alloc(8 + width * height * 26);
  file.set([1, 0, 0x43, 0x23]);
  file.writeUInt16LE(width, 4);
  file.writeUInt16LE(height, 6);
  for (let x = 0, at = 8; x < width; x++) {
    for (let y = 0; y < height; y++, at += 26) {
      const { back = -1, middle = -1, front = -1, frontLibrary = 2, blocked, ...bytes } = cell(x, y);
      file.writeUInt32LE((back + 1) | (blocked ? 0x20000000 : 0), at + 2);
      for (const [nth, value] of [1, middle + 1, frontLibrary, front + 1].entries())
        file.writeUInt16LE(value, at + 6 + 2 * nth);
      file.set([bytes.door, bytes.doorStep, bytes.animation, 0, bytes.middleAnimation], at + 14);
      file[at + 25] = bytes.light ?? 0;
    }
  }
  return file;
}

export const GROUND = [40, 80, 120];

/** The files of a map of plain ground, 40 cells square unless told, with `cells` (by `'x,y'`) and `objects` on it. */
export const meadow = (cells = {}, objects = [], [width, height] = [40, 40]) => ({
  'Map/meadow.map': map(width, height, (x, y) => ({ back: 0, ...cells[`${x},${y}`] })),
  [`${ART}/Tiles.Lib`]: library([image(96, 64, GROUND)]),
  [`${ART}/Objects.Lib`]: library(objects),
});

/** Settings that leave only the map itself. */
export const BARE = { layers: { actors: false, effects: false, lights: false, names: false } };

/** A map drawn as text, where # is a blocked cell, with `cells` (by `'x,y'`) on it. */
export const plan = (rows, cells = {}) =>
  map(rows[0].length, rows.length, (x, y) => ({ blocked: rows[y][x] === '#', ...cells[`${x},${y}`] }));

/** A library whose image n is one pixel of grey n. */
export const greys = (count) => library(Array.from({ length: count }, (_, grey) => image(1, 1, [grey, grey, grey])));

/** The grey in each slot of such a library, or null where it is empty. */
export const greysIn = (file) =>
  Array.from({ length: file.readUInt32LE(4) }, (_, slot) => {
    const stored = file.subarray(file.readUInt32LE(8 + 4 * slot));
    return stored.readUInt16LE(0) === 0 ? null : gunzipSync(stored.subarray(17, 17 + stored.readUInt32LE(13)))[0];
  });
