// Writes small terrain maps in the game's formats. Places are `east` and `south`, in yards from the world's origin,
// which is the north-west corner of tile 32,32.

export const TILE = 1600 / 3;
export const CHUNK = TILE / 16;
export const CELL = CHUNK / 8;

const range = (count) => [...Array(count).keys()];
const grid = (side, value) => range(side * side).map((index) => value(index % side, Math.floor(index / side)));
const pack = (Type) => (values) => Buffer.from(new Type(values).buffer);
const [bytes, shorts, words, floats] = [Uint8Array, Int16Array, Uint32Array, Float32Array].map(pack);
const join = (...parts) => Buffer.concat(parts.flat().filter(Boolean));
const strings = (names) => Buffer.from(names.map((name) => `${name}\0`).join(''));
const bitmap = (bits) =>
  bytes(range(bits.length / 8).map((byte) => range(8).reduce((sum, bit) => sum | (bits[byte * 8 + bit] << bit), 0)));

function section(tag, ...parts) {
  const payload = join(...parts);
  return join(Buffer.from(tag).reverse(), words([payload.length]), payload);
}
const versioned = (...sections) => join(section('MVER', words([18])), ...sections);

/** A texture with all its mips. `colour` is RGBA or `(u, v) => RGBA`; a DXT block takes one colour. */
export function blp(colour, { kind = 'raw', size = 16 } = {}) {
  const colourAt = typeof colour === 'function' ? colour : () => colour;
  const palette = [];
  const paletteIndex = ([red, green, blue]) => {
    const entry = (red << 16) | (green << 8) | blue;
    return palette.includes(entry) ? palette.indexOf(entry) : palette.push(entry) - 1;
  };
  const colourBlock = ([red, green, blue]) => [((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3), 0];
  const inBlocks = (alphaBlock) => (blocks) =>
    words(blocks.flatMap((block) => [...alphaBlock(block[3]), ...colourBlock(block)]));
  const { header, encode } = {
    raw: { header: [3, 8, 0], encode: (texels) => bytes(texels.flatMap(([r, g, b, a]) => [b, g, r, a])) },
    palette: { header: [1, 8, 0], encode: (all) => bytes([...all.map(paletteIndex), ...all.map((texel) => texel[3])]) },
    dxt1: { header: [2, 0, 0], encode: inBlocks(() => []) },
    dxt3: { header: [2, 8, 1], encode: inBlocks((alpha) => Array(2).fill((alpha >> 4) * 0x11111111)) },
    dxt5: { header: [2, 8, 7], encode: inBlocks((alpha) => [alpha, 0]) },
  }[kind];
  const levels = range(Math.log2(size) + 1).map((level) => {
    const side = Math.ceil((size >> level) / (kind.startsWith('dxt') ? 4 : 1));
    return encode(grid(side, (x, y) => colourAt((x + 0.5) / side, (y + 0.5) / side, level)));
  });
  const padded = (values, count) => words(range(count).map((index) => values[index] ?? 0));
  const sizes = levels.map((level) => level.length);
  const offsets = sizes.map((_, level) => sizes.slice(0, level).reduce((sum, size) => sum + size, 1172));
  const start = join(Buffer.from('BLP2'), words([1]), bytes([...header, 1]), words([size, size]));
  return join(start, padded(offsets, 16), padded(sizes, 16), padded(palette, 256), levels);
}

/** `alpha` is a number from 0 to 255, or `(x, y) =>` one for each of the 64×64 texels. */
function blendMap(alpha, encoding) {
  const texels = typeof alpha === 'function' ? bytes(grid(64, alpha)) : Buffer.alloc(4096, alpha);
  if (encoding === '8-bit') return texels;
  if (encoding === 'rle')
    return join(range(64).map((row) => join(bytes([64]), texels.subarray(row * 64, row * 64 + 64))));
  return Buffer.alloc(2048).map((_, at) => (texels[2 * at] >> 4) | (texels[2 * at + 1] & 0xf0));
}

const VERTICES = range(145).map((index) => {
  const [row, column] = [Math.floor(index / 17), index % 17];
  return column < 9 ? [column * CELL, row * CELL] : [(column - 8.5) * CELL, (row + 0.5) * CELL];
});

/** World X, Y and Z, as stored. */
export function normalAt(height, east, south) {
  const normal = [
    height(east, south + 0.5) - height(east, south - 0.5),
    height(east + 0.5, south) - height(east - 0.5, south),
    1,
  ];
  return normal.map((part) => Math.round((127 * part) / Math.hypot(...normal)));
}

function oldLiquid({ level, depth = 255, wet = () => true }) {
  const vertex = join(bytes([depth, 0, 0, 0]), floats([level]));
  const cells = bytes(grid(8, (column, row) => (wet(column, row) ? 4 : 15)));
  return join(floats([level, level]), Array(81).fill(vertex), cells, Buffer.alloc(84));
}

function mh2o(chunks) {
  const table = Buffer.alloc(256 * 12);
  const records = [];
  for (const [index, { liquid }] of chunks.entries()) {
    if (!liquid || liquid.old) continue;
    const { type = 1, level, depth = 255, wet = () => true } = liquid;
    const at = table.length + records.length * (records[0]?.length ?? 0);
    table.set(words([at, 1]), index * 12);
    const instance = join(shorts([type, 0]), floats([level, level]), bytes([0, 0, 8, 8]), words([at + 24, at + 32]));
    records.push(join(instance, bitmap(grid(8, wet)), floats(Array(81).fill(level)), Buffer.alloc(81, depth)));
  }
  return records.length > 0 && section('MH2O', table, records);
}

/** The chunk's MCNK for the root file, and the one for `_tex0`. */
function mcnk(chunk, { height, alpha: encoding, split }, textures) {
  const { east, south, layers = [], shadow, tint, holes = 0, fineHoles, liquid, impassable, area = 0 } = chunk;
  const places = VERTICES.map((offset) => [east + offset[0], south + offset[1]]);
  const maps = layers.map(({ alpha }, index) => (index === 0 ? Buffer.alloc(0) : blendMap(alpha, encoding)));
  const records = layers.map(({ texture, flags = 0 }, index) => {
    const alphaFlags = index === 0 ? 0 : encoding === 'rle' ? 0x300 : 0x100;
    return words([textures.indexOf(texture), flags | alphaFlags, join(maps.slice(0, index)).length, 0]);
  });
  const shape = [
    [0x14, section('MCVT', floats(places.map((place) => height(...place))))],
    [0x18, section('MCNR', bytes([].concat(...places.map((place) => normalAt(height, ...place)))), Buffer.alloc(13))],
    [0x74, tint && section('MCCV', bytes(places.flatMap(() => [tint[2], tint[1], tint[0], 255])))],
    [0x60, liquid?.old && section('MCLQ', oldLiquid(liquid))],
  ];
  const paint = [
    [0x1c, section('MCLY', records)],
    [0x2c, shadow && section('MCSH', bitmap(grid(64, shadow)))],
    [0x24, section('MCAL', maps)],
  ];
  const flags = [
    [shadow, 0x1],
    [impassable, 0x2],
    [liquid?.old, 2 << liquid?.type],
    [tint, 0x40],
    [true, 0x8000],
    [fineHoles, 0x10000],
  ];
  const header = Buffer.alloc(128);
  header.set(
    words([flags.reduce((sum, [set, flag]) => sum | (set ? flag : 0), 0), chunk.column, chunk.row, layers.length]),
  );
  header.set(words([area, 0, holes]), 0x34);
  header.set(floats([-south, -east, chunk.lift ?? 0]), 0x68);
  const parts = (split ? shape : [...shape, ...paint]).filter(([, part]) => part);
  let at = 8 + header.length;
  for (const [field, part] of parts) {
    header.set(words(field === 0x24 || field === 0x60 ? [at, part.length] : [at]), field);
    at += part.length;
  }
  if (fineHoles) header.set(bitmap(grid(8, fineHoles)), 0x14);
  const payloads = (list) => list.map(([, part]) => part);
  return [section('MCNK', header, payloads(parts)), split && section('MCNK', payloads(paint))];
}

function placementSections(placements) {
  const stored = ([east, south, up], grow = 0) => [32 * TILE + east + grow, up + grow, 32 * TILE + south + grow];
  const ofKind = (building, [namesTag, offsetsTag, recordsTag]) => {
    const listed = placements.filter(({ radius }) => Boolean(radius) === building);
    const paths = listed.map(({ path }) => path);
    const records = listed.map(({ at, radius }, index) => {
      const pose = join(words([index, index + (building ? 1000 : 1)]), floats([...stored(at), 0, 0, 0]));
      return join(
        pose,
        building ? [floats([...stored(at, -radius), ...stored(at, radius)]), words([0, 0])] : words([1024]),
      );
    });
    const offsets = words(paths.map((_, index) => strings(paths.slice(0, index)).length));
    return [section(namesTag, strings(paths)), section(offsetsTag, offsets), section(recordsTag, records)];
  };
  return [...ofKind(false, ['MMDX', 'MMID', 'MDDF']), ...ofKind(true, ['MWMO', 'MWID', 'MODF'])];
}

/** The files of one tile, by the ends of their names. */
function adt([x, y], options) {
  const chunks = grid(16, (column, row) => {
    const place = { column, row, east: (x - 32) * TILE + column * CHUNK, south: (y - 32) * TILE + row * CHUNK };
    return { ...place, ...options.chunk({ ...place, tile: [x, y] }) };
  });
  const textures = [...new Set(chunks.flatMap(({ layers = [] }) => layers.map(({ texture }) => texture)))];
  const names = textures.some(Number.isInteger) ? section('MDID', words(textures)) : section('MTEX', strings(textures));
  const written = chunks.map((chunk) => mcnk(chunk, options, textures));
  const [root, paint] = [0, 1].map((file) => written.map((sections) => sections[file]));
  const placements = placementSections(options.placements ?? []);
  if (!options.split) return { '.adt': versioned(names, placements, mh2o(chunks), root) };
  return {
    '.adt': versioned(mh2o(chunks), root),
    '_tex0.adt': versioned(names, paint),
    '_obj0.adt': versioned(placements),
  };
}

function wdt(tiles, flags) {
  const table = Buffer.alloc(4096 * 8);
  for (const [x, y] of tiles) table[(y * 64 + x) * 8] = 1;
  return versioned(section('MPHD', words([flags, 0, 0, 0, 0, 0, 0, 0])), section('MAIN', table));
}

function wdl(tiles, height) {
  const table = Array(4096).fill(0);
  const records = tiles.map(([x, y]) => {
    const at = (column, row) => height((x - 32) * TILE + column * CHUNK, (y - 32) * TILE + row * CHUNK);
    return section('MARE', shorts([...grid(17, at), ...grid(16, (column, row) => at(column + 0.5, row + 0.5))]));
  });
  for (const [index, [x, y]] of tiles.entries()) table[y * 64 + x] = 20 + 4096 * 4 + index * records[0].length;
  return versioned(section('MAOF', words(table)), records);
}

/** The tiles from `first` to `last`, both included. */
export const tilesBetween = (first, last) =>
  range(last[1] - first[1] + 1).flatMap((y) => range(last[0] - first[0] + 1).map((x) => [first[0] + x, first[1] + y]));

/**
 * A map's files, by path. A tile is `[x, y]`, or `[x, y, options]` where it differs from the rest.
 * - `alpha` is `4-bit`, `8-bit` or `rle`. `wdtFlags: null` leaves the WDT out. `coarseTiles` go into a WDL.
 * - `placements` are `{path, at: [east, south, up]}`, with a `radius` for a building.
 * - `chunk({tile, column, row, east, south})` gives any of `layers: [{texture, alpha, flags}]`, `shadow(x, y)`, `tint`,
 *   `holes`, `fineHoles(column, row)`, `area`, `impassable`, `lift` and
 *   `liquid: {type, level, depth, wet(column, row), old}`.
 */
export function terrainMap({ name = 'vale', tiles = [[32, 32]], coarseTiles, wdtFlags, ...given }) {
  const options = { height: () => 0, chunk: () => ({}), alpha: '8-bit', ...given };
  const stem = `World/Maps/${name}/${name}`;
  const files = {};
  if (wdtFlags !== null) files[`${stem}.wdt`] = wdt(tiles, wdtFlags ?? (options.alpha === '4-bit' ? 0 : 0x4));
  if (coarseTiles) files[`${stem}.wdl`] = wdl(coarseTiles, options.height);
  for (const [x, y, own] of tiles)
    for (const [ending, file] of Object.entries(adt([x, y], { ...options, ...own })))
      files[`${stem}_${x}_${y}${ending}`] = file;
  return files;
}
