// Lays out what `inspect` tells.

import { element } from '../dom.js';
import { canvasOf, describeImage, thumbnail } from './pixels.js';

/** @import { CellInspection, CellLayer, GroundInspection, Pixels } from '../types.js' */

/** The blend map's channel for each layer. The first layer takes what the others leave. */
const CHANNELS = ['base', 'red', 'green', 'blue'];

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf('/') + 1);

/** @param {string} text */
const note = (text) => element('p', { className: 'note' }, text);

/** @param {Record<string, string>} values */
function factList(values) {
  const rows = Object.entries(values).flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
  return element('dl', {}, ...rows);
}

/** @param {Record<string, boolean>} flags */
const namesOf = (flags) => Object.keys(flags).filter((name) => flags[name]);

/** @param {GroundInspection} ground */
export function describeGround(ground) {
  const { position, area, areaNames, liquid, hole, impassable, shadow } = ground;
  const depth = liquid ? liquid.height - position[2] : 0;
  const facts = factList({
    Height: `${position[2].toFixed(2)} yards`,
    Tile: `${ground.tile.join(', ')} (${fileName(ground.file)})`,
    Chunk: ground.chunk.join(', '),
    Area: areaNames[0] ? `${areaNames[0]} (${area})` : String(area),
    Liquid: liquid
      ? `${liquid.kind} (type ${liquid.type}) at ${liquid.height.toFixed(2)}, ${Math.abs(depth).toFixed(1)} ${depth < 0 ? 'under the ground' : 'deep'}`
      : 'none',
    Flags: namesOf({ hole, impassable, 'in shadow': shadow }).join(', ') || 'none',
  });
  const layers = ground.layers.map(({ texture, weight, picture, note }, nth) =>
    element(
      'li',
      { className: CHANNELS[nth] },
      thumbnail(picture),
      element(
        'div',
        {},
        element('strong', {}, fileName(texture)),
        element('small', {}, texture.slice(0, -fileName(texture).length)),
        element('small', { className: 'fault' }, note ?? ''),
      ),
      element('span', { className: 'weight' }, `${Math.round(weight * 100)}%`, element('small', {}, CHANNELS[nth])),
    ),
  );
  const maps = [
    chunkMap(ground.blendMap, 'Blend map', ground.withinChunk),
    chunkMap(ground.shadowMap, 'Shadow', ground.withinChunk),
  ];
  return {
    title: areaNames[0] ?? `Tile ${ground.tile.join(', ')}`,
    subtitle: areaNames.slice(1).join(', ') || position.map((yards) => yards.toFixed(1)).join(', '),
    parts: [
      facts,
      layers[0] ? element('ul', { ariaLabel: 'Textures' }, ...layers) : note('This chunk has no textures.'),
      element('div', { className: 'chunk-maps' }, ...maps),
      ...ground.notes.map(note),
    ],
  };
}

/**
 * @param {Pixels} pixels
 * @param {string} caption
 * @param {[number, number]} spot
 */
function chunkMap(pixels, caption, [east, south]) {
  const ring = element('span');
  Object.assign(ring.style, { left: `${east * 100}%`, top: `${south * 100}%` });
  const picture = element('div', {}, canvasOf(pixels, `${caption} of the chunk, north up`), ring);
  return element('figure', {}, picture, element('figcaption', {}, caption));
}

/**
 * @param {CellInspection} cell
 * @param {(layer: CellLayer) => void} browse
 */
export function describeCell({ position, blocked, door, light, layers }, browse) {
  const flags = namesOf({ blocked, walkable: !blocked, [`door ${door}`]: door > 0, [`light ${light}`]: light > 0 });
  const items = layers.map((layer) => {
    const name = `${layer.file ? fileName(layer.file) : 'Image'} #${layer.image}`;
    const details = [...(layer.found ? [describeImage(layer.found)] : []), ...layer.flags];
    return element(
      'li',
      {},
      thumbnail(layer.found?.picture),
      element(
        'div',
        {},
        element('small', {}, `${layer.layer}, library ${layer.library}`),
        layer.file
          ? element('button', { type: 'button', title: `Browse ${layer.file}`, onclick: () => browse(layer) }, name)
          : element('strong', {}, name),
        element('small', {}, details.join(', ')),
        element('small', { className: 'fault' }, layer.note ?? ''),
      ),
    );
  });
  return {
    title: `Cell ${position.join(', ')}`,
    subtitle: flags.join(', '),
    parts: [items[0] ? element('ul', { ariaLabel: 'Layers' }, ...items) : note('This cell has no images.')],
  };
}
