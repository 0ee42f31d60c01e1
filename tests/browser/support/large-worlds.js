// The demo worlds, repeated until they are as large as the games allow. The originals stay in their place, so one view
// shows the same ground in a world of any size.

import { cpSync, linkSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO } from './paths.js';

const MAP_TILES = 64;
const ISLAND = 'World/Maps/island/island';
const MINIMAPS = 'Textures/Minimap';
const BLOCK_HEADER = 8;
const MIR_HEADER = 8;
const MIR_CELL = 26;

const copyDemo = (out, folders) => {
  for (const folder of folders) cpSync(join(DEMO, folder), join(out, folder), { recursive: true, dereference: true });
};

/** Where the payload of the first block with this tag starts. Tags are stored backwards. */
const payloadOf = (file, tag) => file.indexOf([...tag].reverse().join('')) + BLOCK_HEADER;

/** Writes the map `island` with `side` × `side` tiles. Copies of a tile are hard links, which take no room. */
export function repeatIsland(out, side) {
  copyDemo(out, ['World', 'Tileset', 'Textures', 'DBFilesClient']);
  const period = Math.sqrt(readdirSync(join(out, ISLAND, '..')).filter((name) => name.endsWith('.adt')).length);
  const original = (at) => ((at + period * MAP_TILES - (MAP_TILES - period) / 2) % period) + (MAP_TILES - period) / 2;
  const [wdt, wdl] = ['wdt', 'wdl'].map((extension) => readFileSync(join(out, `${ISLAND}.${extension}`)));
  const [tileFlags, outlineStarts] = [payloadOf(wdt, 'MAIN'), payloadOf(wdl, 'MAOF')];
  const [outlines, minimapLines] = [[], []];
  let wdlBytes = wdl.length;

  const places = Array.from({ length: side }, (_, nth) => (MAP_TILES - side) / 2 + nth);
  for (const [x, y] of places.flatMap((y) => places.map((x) => [x, y]))) {
    const [from, to] = [`${original(x)}_${original(y)}`, `${x}_${y}`];
    minimapLines.push(`island\\map${x}_${String(y).padStart(2, '0')}.blp\tisland_${to}.blp\r\n`);
    if (from === to) continue;
    linkSync(join(out, `${ISLAND}_${from}.adt`), join(out, `${ISLAND}_${to}.adt`));
    linkSync(join(out, MINIMAPS, `island_${from}.blp`), join(out, MINIMAPS, `island_${to}.blp`));
    wdt.writeUInt32LE(1, tileFlags + 8 * (y * MAP_TILES + x));
    const start = wdl.readUInt32LE(outlineStarts + 4 * (original(y) * MAP_TILES + original(x)));
    const endOfBlock = (at) => at + BLOCK_HEADER + wdl.readUInt32LE(at + 4);
    // Its heights, and then its holes.
    outlines.push(wdl.subarray(start, endOfBlock(endOfBlock(start))));
    wdl.writeUInt32LE(wdlBytes, outlineStarts + 4 * (y * MAP_TILES + x));
    wdlBytes += outlines.at(-1).length;
  }
  writeFileSync(join(out, `${ISLAND}.wdt`), wdt);
  writeFileSync(join(out, `${ISLAND}.wdl`), Buffer.concat([wdl, ...outlines]));
  writeFileSync(join(out, MINIMAPS, 'md5translate.trs'), ['dir: island\r\n', ...minimapLines].join(''));
  return out;
}

/** Writes the Mir map `town` with `side` × `side` cells, and the rest of its client and server. */
export function repeatTown(out, side) {
  mkdirSync(out, { recursive: true });
  copyDemo(out, ['Data', 'Envir', 'Map']);
  const town = readFileSync(join(out, 'Map/town.map'));
  const [columns, columnBytes] = [town.readUInt16LE(4), town.readUInt16LE(6) * MIR_CELL];
  const map = Buffer.alloc(MIR_HEADER + side * side * MIR_CELL);
  town.copy(map, 0, 0, 4);
  map.writeUInt16LE(side, 4);
  map.writeUInt16LE(side, 6);
  for (let x = 0; x < side; x++) {
    const [from, to] = [MIR_HEADER + (x % columns) * columnBytes, MIR_HEADER + x * side * MIR_CELL];
    map.fill(town.subarray(from, from + columnBytes), to, to + side * MIR_CELL);
  }
  writeFileSync(join(out, 'Map/town.map'), map);
  return out;
}
