// What @wowserhq/format leaves out of an ADT and realmview draws: vertex colours, shadows and water.

import { VERTICES, YARDS } from './grid.js';

const [MCNK, MH2O] = [0x4d434e4b, 0x4d48324f];
const SHADOW_BYTES = 512;
const OCEAN = 2;
/** By vertex format: the bytes that each vertex has before the depths begin. */
const BYTES_BEFORE_DEPTHS = [4, undefined, 0, 8];

/**
 * @param {ArrayBuffer} file
 * @param {{position: number[]}[]} chunks
 */
export function readExtras(file, chunks) {
  const data = new DataView(file);
  const word = (at) => data.getUint32(at, true);
  const [colours, shadows] = [[], []];
  const water = { vertices: [], indices: [] };
  for (let at = 0; at + 8 <= file.byteLength; at += 8 + word(at + 4)) {
    if (word(at) === MH2O && word(at + 4) > 0) addWater(new DataView(file, at + 8), chunks, water);
    if (word(at) !== MCNK) continue;
    const part = (field, bytes) => {
      const start = at + word(at + 8 + field);
      return start > at && word(start + 4) >= bytes ? new Uint8Array(file, start + 8, bytes) : null;
    };
    colours.push(part(0x74, VERTICES * 4));
    shadows.push(word(at + 8) & 1 ? part(0x2c, SHADOW_BYTES) : null);
  }
  const [waterVertices, waterIndices] = [new Float32Array(water.vertices), new Uint16Array(water.indices)];
  return { colours, shadows, water: { waterVertices, waterIndices } };
}

/**
 * One mesh for the whole tile. A vertex is a position and a depth; open sea is one square a chunk.
 * @param {DataView} data
 * @param {{position: number[]}[]} chunks
 * @param {{vertices: number[], indices: number[]}} mesh
 */
function addWater(data, chunks, { vertices, indices }) {
  const word = (at) => data.getUint32(at, true);
  for (const [chunk, { position }] of chunks.entries()) {
    if (word(chunk * 12 + 4) === 0) continue;
    const at = word(chunk * 12);
    const [type, stated] = [data.getUint16(at, true), data.getUint16(at + 2, true)];
    const format = stated < BYTES_BEFORE_DEPTHS.length ? stated : type === OCEAN ? 2 : 0;
    const [left, top, cellsWide, cellsHigh] = [12, 13, 14, 15].map((field) => data.getUint8(at + field));
    const [wetAt, verticesAt] = [word(at + 16), word(at + 20)];
    const step = !wetAt && !verticesAt && cellsWide * cellsHigh === 64 ? 8 : 1;
    const [width, height] = [cellsWide / step, cellsHigh / step];
    const count = (width + 1) * (height + 1);
    const depthsAt = verticesAt && verticesAt + BYTES_BEFORE_DEPTHS[format] * count;

    const first = vertices.length / 4;
    for (let vertex = 0; vertex < count; vertex++) {
      vertices.push(
        position[0] - (top + Math.floor(vertex / (width + 1)) * step) * YARDS.cell,
        position[1] - (left + (vertex % (width + 1)) * step) * YARDS.cell,
        data.getFloat32(verticesAt && format !== 2 ? verticesAt + vertex * 4 : at + 4, true),
        depthsAt ? data.getUint8(depthsAt + vertex) / 255 : 1,
      );
    }
    for (let cell = 0; cell < width * height; cell++) {
      if (wetAt && !((data.getUint8(wetAt + (cell >> 3)) >> (cell & 7)) & 1)) continue;
      const corner = first + cell + Math.floor(cell / width);
      indices.push(corner, corner + width + 1, corner + 1, corner + 1, corner + width + 1, corner + width + 2);
    }
  }
}
