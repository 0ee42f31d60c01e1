// Lays out what `inspect` tells.

import { button, element } from '../dom.js';
import { listOf, t } from '../words.js';
import { canvasOf, describeImage, thumbnail } from './pixels.js';

/** @import { CellInspection, CellLayer, GroundInspection, Pixels } from '../types.js' */
/** @import { Words } from '../words.js' */

/** The blend map's channel for each layer. The first layer takes what the others leave. */
const CHANNELS = Object.entries({ base: t('base'), red: t('red'), green: t('green'), blue: t('blue') });

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf('/') + 1);

/** @param {Words} text */
const note = (text) => element('p', { className: 'note' }, text);

/**
 * Words of the viewer's, which are translated with blanks for their numbers and paths: `{0} frames`.
 * @param {string | null} english
 */
function told(english) {
  /** @type {string[]} */
  const values = [];
  const key = (english ?? '').replace(/\S+\/\S+\.\w+|\d+/g, (value) => `{${values.push(value) - 1}}`);
  return t(key, Object.fromEntries(values.entries()));
}

/** @param {(Words | false)[]} flags */
const flagList = (...flags) => (flags.some(Boolean) ? listOf(flags.filter((flag) => flag !== false)) : t('none'));

/** @param {GroundInspection} ground */
function describeLiquid({ liquid, position }) {
  if (!liquid) return t('none');
  const depth = liquid.height - position[2];
  const values = {
    ...liquid,
    kind: t(liquid.kind),
    height: liquid.height.toFixed(2),
    depth: Math.abs(depth).toFixed(1),
  };
  return depth < 0
    ? t('{kind} (type {type}) at {height}, {depth} under the ground', values)
    : t('{kind} (type {type}) at {height}, {depth} deep', values);
}

/** @param {GroundInspection} ground */
export function describeGround(ground) {
  const { position, area, areaNames, hole, impassable, shadow } = ground;
  const tile = ground.tile.join(', ');
  const facts = [
    [t('Height'), t('{height} yards', { height: position[2].toFixed(2) })],
    [t('Tile'), `${tile} (${fileName(ground.file)})`],
    [t('Chunk'), ground.chunk.join(', ')],
    [t('Area'), areaNames[0] ? `${areaNames[0]} (${area})` : String(area)],
    [t('Liquid'), describeLiquid(ground)],
    [t('Flags'), flagList(hole && t('hole'), impassable && t('impassable'), shadow && t('in shadow'))],
  ].flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
  const layers = ground.layers.map(({ texture, weight, picture, note }, nth) =>
    element(
      'li',
      { className: CHANNELS[nth][0] },
      thumbnail(picture),
      element(
        'div',
        {},
        element('strong', {}, fileName(texture)),
        element('small', {}, texture.slice(0, -fileName(texture).length)),
        element('small', { className: 'fault' }, told(note)),
      ),
      element('span', { className: 'weight' }, `${Math.round(weight * 100)}%`, element('small', {}, CHANNELS[nth][1])),
    ),
  );
  const maps = [
    chunkMap(ground.blendMap, t('Blend map'), ground.withinChunk),
    chunkMap(ground.shadowMap, t('Shadow'), ground.withinChunk),
  ];
  return {
    title: areaNames[0] ?? t('Tile {tile}', { tile }),
    subtitle: areaNames.slice(1).join(', ') || position.map((yards) => yards.toFixed(1)).join(', '),
    parts: [
      element('dl', {}, ...facts),
      layers[0] ? element('ul', { ariaLabel: t('Textures') }, ...layers) : note(t('This chunk has no textures.')),
      element('div', { className: 'chunk-maps' }, ...maps),
      ...ground.notes.map(told).map(note),
    ],
  };
}

/**
 * @param {Pixels} pixels
 * @param {Words} caption
 * @param {[number, number]} spot
 */
function chunkMap(pixels, caption, [east, south]) {
  const ring = element('span');
  Object.assign(ring.style, { left: `${east * 100}%`, top: `${south * 100}%` });
  const picture = element('div', {}, canvasOf(pixels, t('{caption} of the chunk, north up', { caption })), ring);
  return element('figure', {}, picture, element('figcaption', {}, caption));
}

/**
 * @param {CellInspection} cell
 * @param {(layer: CellLayer) => void} browse
 */
export function describeCell({ position, blocked, door, light, layers }, browse) {
  const flags = flagList(
    blocked ? t('blocked') : t('walkable'),
    door > 0 && t('door {door}', { door }),
    light > 0 && t('light {light}', { light }),
  );
  const items = layers.map((layer) => {
    const name = t('{file} #{image}', { file: layer.file ? fileName(layer.file) : t('Image'), image: layer.image });
    const details = [...(layer.found ? [describeImage(layer.found)] : []), ...layer.flags.map(told)];
    return element(
      'li',
      {},
      thumbnail(layer.found?.picture),
      element(
        'div',
        {},
        element('small', {}, t('{layer}, library {library}', { layer: t(layer.layer), library: layer.library })),
        layer.file
          ? button(() => browse(layer), { title: t('Browse {file}', { file: layer.file }) }, name)
          : element('strong', {}, name),
        element('small', {}, listOf(details)),
        element('small', { className: 'fault' }, told(layer.note)),
      ),
    );
  });
  return {
    title: t('Cell {cell}', { cell: position.join(', ') }),
    subtitle: flags,
    parts: [
      items[0]
        ? element('ul', { className: 'layers', ariaLabel: t('Layers') }, ...items)
        : note(t('This cell has no images.')),
    ],
  };
}
