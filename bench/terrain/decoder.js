// The terrain baseline's worker: fetches an ADT and shapes it for three.js.

import { MapArea } from '@wowserhq/format';
import { readExtras } from './extras.js';
import { BLEND_SIDE, VERTICES, vertexCell, YARDS } from './grid.js';

const BLEND_TEXELS = BLEND_SIDE * BLEND_SIDE;
const CELLS = Array.from({ length: VERTICES }, (_, vertex) => vertexCell(vertex));

/**
 * @param {ArrayBuffer} file
 * @param {4 | 8} splatDepth
 */
function decode(file, splatDepth) {
  const { chunks } = new MapArea(splatDepth).load(file);
  const { colours, shadows, water } = readExtras(file, chunks);
  const positions = new Float32Array(chunks.length * VERTICES * 3);
  const normals = new Int8Array(positions.length);
  const tints = new Uint8Array(chunks.length * VERTICES * 4).fill(127);
  const blends = new Uint8Array(chunks.length * BLEND_TEXELS * 4);

  for (const [index, { position, vertexHeights, vertexNormals, layers }] of chunks.entries()) {
    for (let vertex = 0, at = index * VERTICES * 3; vertex < VERTICES; vertex++, at += 3) {
      positions[at] = position[0] - CELLS[vertex][1] * YARDS.cell;
      positions[at + 1] = position[1] - CELLS[vertex][0] * YARDS.cell;
      positions[at + 2] = position[2] + vertexHeights[vertex];
    }
    normals.set(vertexNormals, index * VERTICES * 3);
    if (colours[index]) tints.set(colours[index], index * VERTICES * 4);

    const blend = blends.subarray(index * BLEND_TEXELS * 4);
    for (const [channel, { splat }] of layers.slice(1).entries()) {
      if (splat) for (let texel = 0; texel < BLEND_TEXELS; texel++) blend[texel * 4 + channel] = splat[texel];
    }
    const shadow = shadows[index];
    if (!shadow) continue;
    for (let texel = 0; texel < BLEND_TEXELS; texel++)
      blend[texel * 4 + 3] = -((shadow[texel >> 3] >> (texel & 7)) & 1);
  }

  const facts = chunks.map(({ holes, layers }) => ({ holes, textures: layers.map(({ texture }) => texture) }));
  return { chunks: facts, arrays: { positions, normals, tints, blends, ...water } };
}

self.onmessage = async ({ data: { url, splatDepth } }) => {
  const response = await fetch(url);
  const tile = response.ok ? decode(await response.arrayBuffer(), splatDepth) : null;
  self.postMessage(
    tile,
    Object.values(tile?.arrays ?? {}).map((array) => array.buffer),
  );
};
