// The Mir baseline's build step: one map's images at time 0, trimmed and packed, and its quads in drawing order.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { imageReader, readMap } from './files.js';

const PAGE_SIDE = 2048;
/** The page culls whole bands. Splitting by rows alone keeps the order of drawing. */
const BAND_ROWS = 8;

/** @typedef {import('./files.js').Image} Image */
/** @typedef {{image: Image, left: number, top: number, row: number, isAdditive: boolean}} Quad */

/** @param {Image} image */
const isFloorSized = ({ width, height }) => (width === 48 && height === 32) || (width === 96 && height === 64);

/**
 * The floor's quads and the objects'.
 * @param {string} root
 * @param {string} name
 * @returns {Quad[][]}
 */
function quadsOf(root, name) {
  const { width, height, cellAt } = readMap(join(root, `Map/${name}.map`));
  const imageOf = imageReader(root);
  const [floor, objects] = [[], []];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const cell = cellAt(column, row);
      const quad = (image, x, y, isAdditive) => ({ image, left: 48 * column + x, top: 32 * row + y, row, isAdditive });
      const back = (column | row) % 2 === 0 && imageOf(cell.back);
      const [middle, front, tile] = [cell.middle, cell.front, cell.tile].map((art) => art && imageOf(art));
      if (back) floor.push(quad(back, 0, 0, false));
      for (const image of [middle, front]) if (image && isFloorSized(image)) floor.push(quad(image, 0, 0, false));

      if (tile) objects.push(quad(tile, 0, 32 - tile.height, false));
      const middleFrames = cell.middleAnimation === 255 ? 0 : cell.middleAnimation & 15;
      if (middle && (middleFrames > 0 || !isFloorSized(middle))) {
        objects.push(quad(middle, 0, 32 - middle.height, [8, 10].includes(middleFrames)));
      }
      if (front && (cell.frontAnimation & 0x7f || !isFloorSized(front))) {
        const [[library, index], isAdditive] = [cell.front, cell.frontAnimation >= 0x80];
        const isRaised = isAdditive && [14, 27].includes(library);
        const { x, y } = isRaised || (isAdditive && index >= 2723 && index <= 2732) ? front : { x: 0, y: 0 };
        objects.push(quad(front, x, y + 32 - (isRaised ? 96 : front.height), isAdditive));
      }
    }
  }
  return [floor, objects];
}

/**
 * The smallest rectangle that holds all that shows.
 * @param {Image} image
 */
function trimmed(image) {
  let [left, top, right, bottom] = [image.width, image.height, 0, 0];
  for (let pixel = 0; pixel < image.width * image.height; pixel++) {
    if (image.bgra[4 * pixel + 3] === 0) continue;
    const [x, y] = [pixel % image.width, Math.floor(pixel / image.width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
  }
  return { image, left, top, width: right - left, height: bottom - top };
}

/**
 * Shelves, tallest first. Each page is only as high as it needs to be.
 * @param {Image[]} images
 */
function pack(images) {
  const frames = images.map(trimmed).filter(({ width }) => width > 0);
  frames.sort((a, b) => b.height - a.height);
  const heights = [0];
  let [u, v] = [PAGE_SIDE, 0];
  for (const frame of frames) {
    if (u + frame.width > PAGE_SIDE) {
      if (heights.at(-1) + frame.height > PAGE_SIDE) heights.push(0);
      [u, v] = [0, heights.at(-1)];
      heights[heights.length - 1] += frame.height;
    }
    Object.assign(frame, { page: heights.length - 1, u, v });
    u += frame.width;
  }
  const pages = heights.map((height) => new PNG({ width: PAGE_SIDE, height }));
  for (const { image, left, top, width, height, page, u, v } of frames) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const [from, to] = [4 * ((top + y) * image.width + left + x), 4 * ((v + y) * PAGE_SIDE + u + x)];
        for (const [channel, stored] of [2, 1, 0, 3].entries())
          pages[page].data[to + channel] = image.bgra[from + stored];
      }
    }
  }
  return { frames, pages };
}

/**
 * Art with few colours packs best unfiltered, and other art filtered.
 * @param {PNG} page
 */
const smallestPng = (page) =>
  [0, -1]
    .map((filterType) => PNG.sync.write(page, { filterType, deflateStrategy: 0, deflateLevel: 6 }))
    .sort((a, b) => a.length - b.length)[0];

/**
 * Writes `scene.json` and the atlas's pages.
 * @param {string} root
 * @param {string} name
 * @param {string} out
 */
export function prepare(root, name, out) {
  const passes = quadsOf(root, name);
  const { frames, pages } = pack([...new Set(passes.flat().map(({ image }) => image))]);
  const numbers = new Map(frames.map(({ image }, number) => [image, number]));
  const bands = [];
  for (const quads of passes) {
    let key;
    for (const { image, left, top, row, isAdditive } of quads.filter(({ image }) => numbers.has(image))) {
      const next = `${Math.floor(row / BAND_ROWS)} ${isAdditive}`;
      if (next !== key) bands.push({ isAdditive, frames: [], lefts: [], tops: [] });
      key = next;
      bands.at(-1).frames.push(numbers.get(image));
      bands.at(-1).lefts.push(left);
      bands.at(-1).tops.push(top);
    }
  }
  mkdirSync(out, { recursive: true });
  for (const [number, page] of pages.entries()) writeFileSync(join(out, `${number}.png`), smallestPng(page));
  const rows = frames.map(({ page, u, v, width, height, left, top }) => [page, u, v, width, height, left, top]);
  writeFileSync(join(out, 'scene.json'), JSON.stringify({ frames: rows, bands }));
  return pages.length;
}
