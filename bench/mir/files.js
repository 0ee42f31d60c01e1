// Reads what the Mir scenes use, and no more: maps of types 1 and 100, and `.Lib` libraries.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** @typedef {{width: number, height: number, x: number, y: number, bgra: Buffer}} Image */
/** @typedef {[library: number, image: number]} Art */
/** @typedef {{back: Art, middle: Art, front: Art, tile?: Art, frontAnimation: number, middleAnimation: number}} Cell */

/** @param {Buffer} record */
const crystalCell = (record) => ({
  back: [record.readInt16LE(0), (record.readUInt32LE(2) & 0x1fffffff) - 1],
  middle: [record.readInt16LE(6), record.readInt16LE(8) - 1],
  front: [record.readInt16LE(10), (record.readUInt16LE(12) & 0x7fff) - 1],
  tile: record[24] > 0 ? [190, record.readInt16LE(20) - 1] : undefined,
  frontAnimation: record[16],
  middleAnimation: record[18],
});

/**
 * @param {Buffer} record
 * @param {number} key
 */
const wemadeCell = (record, key) => ({
  back: [0, ((record.readUInt32LE(0) ^ 0xaa38aa38) & 0x1fffffff) - 1],
  middle: [1, (record.readUInt16LE(4) ^ key) - 1],
  front: [record[12] + 2, ((record.readUInt16LE(6) ^ key) & 0x7fff) - 1],
  frontAnimation: record[10],
  middleAnimation: 0,
});

/**
 * @param {string} path
 * @returns {{width: number, height: number, cellAt: (x: number, y: number) => Cell}}
 */
export function readMap(path) {
  const file = readFileSync(path);
  const isCrystal = file[0] === 1;
  const key = isCrystal ? 0 : file.readUInt16LE(23);
  const [width, height] = (isCrystal ? [4, 6] : [21, 25]).map((at) => file.readUInt16LE(at) ^ key);
  const [start, bytes, parse] = isCrystal ? [8, 26, crystalCell] : [54, 15, wemadeCell];
  return { width, height, cellAt: (x, y) => parse(file.subarray(start + (x * height + y) * bytes), key) };
}

/** @param {number} library */
function libraryName(library) {
  if (library === 190) return 'ShandaMir2/AniTiles1';
  return `WemadeMir2/${['Tiles', 'Smtiles', 'Objects'][library] ?? `Objects${library - 1}`}`;
}

/**
 * Gives a function that reads each image once.
 * @param {string} root
 * @returns {(art: Art) => Image | undefined}
 */
export function imageReader(root) {
  const [files, images] = [new Map(), new Map()];
  function read([library, image]) {
    const path = join(root, `Data/Map/${libraryName(library)}.Lib`);
    if (!files.has(path)) files.set(path, existsSync(path) && readFileSync(path));
    const file = files.get(path);
    if (!file || image < 0 || image >= file.readUInt32LE(4)) return undefined;
    const stored = file.subarray(file.readUInt32LE((file[0] === 2 ? 8 : 12) + 4 * image));
    const [width, height, x, y] = [0, 2, 4, 6].map((at) => stored.readInt16LE(at));
    if (width * height === 0) return undefined;
    return { width, height, x, y, bgra: gunzipSync(stored.subarray(17, 17 + stored.readUInt32LE(13))) };
  }
  return (art) => {
    if (!images.has(String(art))) images.set(String(art), read(art));
    return images.get(String(art));
  };
}
