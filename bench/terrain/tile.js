// A decoded tile as three.js objects: one mesh and one blend texture a chunk, and one mesh for its water.

import { BLP_IMAGE_FORMAT, Blp } from '@wowserhq/format';
import * as THREE from 'three';
import { BLEND_SIDE, chunkIndices, VERTICES, vertexCell } from './grid.js';
import { groundMaterial, waterMaterial } from './materials.js';

const COMPRESSED_FORMATS = {
  [BLP_IMAGE_FORMAT.IMAGE_DXT1]: THREE.RGB_S3TC_DXT1_Format,
  [BLP_IMAGE_FORMAT.IMAGE_DXT3]: THREE.RGBA_S3TC_DXT3_Format,
  [BLP_IMAGE_FORMAT.IMAGE_DXT5]: THREE.RGBA_S3TC_DXT5_Format,
};

const cells = Array.from({ length: VERTICES }, (_, vertex) => vertexCell(vertex));
const sharedCells = new THREE.Float32BufferAttribute(cells.flat(), 2);
const sharedIndices = new THREE.BufferAttribute(chunkIndices(0), 1);

/** @type {Map<string, Promise<THREE.Texture>>} */
const textures = new Map();

/** @param {string} url */
async function loadTexture(url) {
  const masked = await fetch(url.replace(/\.blp$/i, '_s.blp'));
  const response = masked.ok ? masked : await fetch(url);
  const mips = new Blp().load(await response.arrayBuffer()).getImages();
  const levels = mips.map(({ width, height, data }) => ({ width, height, data }));
  const format = COMPRESSED_FORMATS[mips[0].format] ?? THREE.RGBAFormat;
  return Object.assign(new THREE.CompressedTexture(levels, mips[0].width, mips[0].height, format), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    anisotropy: 8,
    userData: { hasMask: masked.ok },
    needsUpdate: true,
  });
}

/** @param {string} url */
function sharedTexture(url) {
  if (!textures.has(url)) textures.set(url, loadTexture(url));
  return textures.get(url);
}

/**
 * Vertices are in world space, so no matrix ever needs an update.
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material
 */
export function stillMesh(geometry, material) {
  geometry.computeBoundingSphere();
  return Object.assign(new THREE.Mesh(geometry, material), { matrixAutoUpdate: false, matrixWorldAutoUpdate: false });
}

/** @param {{waterVertices: Float32Array, waterIndices: Uint16Array}} arrays */
function waterMesh({ waterVertices, waterIndices }) {
  const vertices = new THREE.InterleavedBuffer(waterVertices, 4);
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(waterIndices, 1))
    .setAttribute('position', new THREE.InterleavedBufferAttribute(vertices, 3, 0))
    .setAttribute('depth', new THREE.InterleavedBufferAttribute(vertices, 1, 3));
  return stillMesh(geometry, waterMaterial);
}

/**
 * @param {{chunks: {holes: number, textures: string[]}[], arrays: Record<string, any>}} tile
 * @param {string} root The address of the data.
 */
export async function tileMeshes({ chunks, arrays }, root) {
  const names = [...new Set(chunks.flatMap((chunk) => chunk.textures))];
  const loaded = await Promise.all(names.map((name) => sharedTexture(root + name.toLowerCase().replaceAll('\\', '/'))));
  const meshes = chunks.map(({ holes, textures }, index) => {
    const part = (array) => array.subarray((array.length / 256) * index, (array.length / 256) * (index + 1));
    const geometry = new THREE.BufferGeometry()
      .setIndex(holes ? new THREE.BufferAttribute(chunkIndices(holes), 1) : sharedIndices)
      .setAttribute('position', new THREE.BufferAttribute(part(arrays.positions), 3))
      .setAttribute('normal', new THREE.BufferAttribute(part(arrays.normals), 3, true))
      .setAttribute('tint', new THREE.BufferAttribute(part(arrays.tints), 4, true))
      .setAttribute('uv', sharedCells);
    const blend = new THREE.DataTexture(part(arrays.blends), BLEND_SIDE, BLEND_SIDE);
    Object.assign(blend, { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true });
    const layers = textures.length > 0 ? textures.map((name) => loaded[names.indexOf(name)]) : [loaded[0]];
    return stillMesh(geometry, groundMaterial(blend, layers));
  });
  return arrays.waterIndices.length > 0 ? [...meshes, waterMesh(arrays)] : meshes;
}

/** @param {THREE.Mesh} mesh */
export function dispose({ geometry, material }) {
  // Disposing of a geometry frees all its buffers, shared or not.
  if (geometry.index === sharedIndices) geometry.setIndex(null);
  geometry.deleteAttribute('uv').dispose();
  if (material === waterMaterial) return;
  material.uniforms.blend.value.dispose();
  material.dispose();
}
