import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS, describeBackends } from './support/index.js';
import {
  above,
  assertApart,
  assertColour,
  COLOURS,
  middleOf,
  openTerrain,
  painted,
  texture,
  UNLIT,
  world,
} from './support/terrain.js';
import { blp, CHUNK, TILE, terrainMap, tilesBetween } from './support/terrain-files.js';

const FOLDER = 'World/Maps/vale';
const CORNER = above([2 * CHUNK, 1.5 * CHUNK], 3 * CHUNK);
const open = (t, files, options) =>
  openTerrain(t, files, { backend: BACKENDS[0], view: CORNER, settings: UNLIT, ...options });
const summary = async (viewer) =>
  (await viewer.problems()).map(({ severity, file }) => `${severity} ${file.toLowerCase().split('/').at(-1)}`).sort();
const halfAndHalf = (base, top) => ({
  layers: [{ texture: base }, { texture: top, alpha: (x) => (x < 32 ? 0 : 255) }],
});

/** Exact in DXT's 16-bit colour. */
const [WEST, EAST] = [
  [255, 0, 66],
  [0, 130, 255],
];
const KINDS = [
  ['palette', 64],
  ['raw', 256],
  ['dxt1', 256],
  ['dxt1', 512],
  ['dxt3', 128],
  ['dxt5', 1024],
  ['dxt1', 2048],
  ['dxt1', 8],
];
const MIXED = {
  ...terrainMap({
    chunk: ({ column, row }) => halfAndHalf(texture(row % KINDS.length), texture((row + column + 1) % KINDS.length)),
  }),
  ...Object.fromEntries(
    KINDS.map(([kind, size], index) => [
      texture(index),
      blp((u) => [...(u < 0.5 === (index % 2 === 0) ? WEST : EAST), 255], { kind, size }),
    ]),
  ),
};

/** Runs in the page, before the viewer. */
function hideBc() {
  const { getExtension, getSupportedExtensions } = WebGL2RenderingContext.prototype;
  const isOffered = (name) => !/compression-bc|s3tc|rgtc|bptc/.test(name);
  if (window.GPUAdapter) {
    const { get } = Object.getOwnPropertyDescriptor(window.GPUAdapter.prototype, 'features');
    Object.defineProperty(window.GPUAdapter.prototype, 'features', {
      get() {
        return new Set([...get.call(this)].filter(isOffered));
      },
    });
  }
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return isOffered(name) ? getExtension.call(this, name) : null;
  };
  WebGL2RenderingContext.prototype.getSupportedExtensions = function () {
    return getSupportedExtensions.call(this).filter(isOffered);
  };
}

describeBackends('terrain textures', (backend) => {
  test('every kind and size of BLP mixes in one map, on a GPU with BC or without', async (t) => {
    const gpuBytes = [];
    for (const initScript of [undefined, hideBc]) {
      const { shot, viewer, meter } = await open(t, MIXED, { backend, initScript });
      for (const row of KINDS.keys()) {
        const picture = await shot(above(middleOf(0, row), CHUNK / 4));
        // Two cells of the base texture, then two of the next.
        for (const [cell, index] of [
          [3, row],
          [4, row + 1],
        ])
          for (const u of [0.25, 0.75]) {
            const expected = u < 0.5 === (index % 2 === 0) ? WEST : EAST;
            assertColour(
              picture.of(((cell + u) * CHUNK) / 8, (row + 0.5) * CHUNK),
              expected,
              `${KINDS[index % KINDS.length]} at u ${u}`,
            );
          }
      }
      assert.deepEqual(await viewer.problems(), []);
      gpuBytes.push((await meter()).gpuBytes);
    }
    assert.ok(gpuBytes[0] < gpuBytes[1] / 2, `textures stay compressed where they can: ${gpuBytes}`);
  });

  // WebGL takes an array of one layer for a plain texture, and one of six or twelve for a cube.
  test('any number of textures draws', async (t) => {
    const colour = (index) => [20 * index, 250 - 20 * index, 90];
    const counts = [1, 6, 12];
    const files = Object.assign(
      Object.fromEntries(Array.from({ length: 12 }, (_, index) => [texture(index), blp([...colour(index), 255])])),
      ...counts.map((count) => terrainMap({ name: `has${count}`, chunk: ({ column }) => painted(column % count) })),
    );
    const { shot, viewer } = await open(t, files, { backend, map: 'has1' });
    for (const count of counts) {
      await viewer.open({ map: `has${count}` });
      const picture = await shot(above([TILE / 2, TILE / 2], TILE));
      for (let column = 0; column < 16; column++)
        assertColour(picture.of(...middleOf(column, 8)), colour(column % count));
    }
  });
});

test('missing and broken tiles and textures are named, and the rest is drawn', async (t) => {
  const names = ['green', 'absent', 'garbled', 'refused', 'blue'];
  const files = terrainMap({
    tiles: tilesBetween([31, 31], [33, 33]),
    chunk: ({ column }) => painted(names[column % 5]),
  });
  delete files[`${FOLDER}/vale_31_31.adt`];
  files[`${FOLDER}/vale_32_31.adt`] = files[`${FOLDER}/vale_32_31.adt`].subarray(0, 99_999);
  files[`${FOLDER}/vale_33_31.adt`] = Buffer.from('<!doctype html>');
  Object.assign(files, {
    [texture('garbled')]: Buffer.from('BLP2 and no more'),
    [texture('refused')]: blp([1, 2, 3, 4]),
    [texture('blue_s')]: Buffer.alloc(0),
  });
  const faults = [
    { match: 'vale_31_32.adt', status: 403 },
    { match: 'refused.blp', status: 404 },
  ];
  const { viewer, shot } = await open(t, files, { faults });

  const tiles = ['31_31', '31_32', '32_31', '33_31'].map((tile) => `vale_${tile}.adt`);
  assert.deepEqual(
    await summary(viewer),
    ['absent.blp', 'blue_s.blp', 'garbled.blp', 'refused.blp', ...tiles].map((file) => `error ${file}`),
  );
  const problems = await viewer.problems();
  assert.ok(problems.every(({ message, fix }) => message && fix));
  assert.match(problems.find(({ file }) => file.endsWith('32_31.adt')).message, /MCNK at byte \d+ needs \d+ bytes/);
  assert.deepEqual((await viewer.stats()).tiles, { active: 5, cached: 0, loading: 0, failed: 4 });

  const picture = await shot(above([2.5 * CHUNK, 2 * CHUNK], 4 * CHUNK));
  assertColour(picture.of(...middleOf(0, 1)), COLOURS.green);
  assertColour(picture.of(...middleOf(4, 1)), COLOURS.blue, 'a texture whose _s file is broken');
  assertApart(picture.of(...middleOf(1, 1)), picture.of(...middleOf(2, 1)), 'two stand-ins');
  assert.equal(await viewer.probe(...world(10, -10).slice(0, 2)), null);
});

test('a folder of bare ADTs, with no WDT and no textures, shows its painting', async (t) => {
  const names = ['grass1', 'grass2', 'grass3', 'rock', 'a', 'b', 'c', 'd'].map(texture);
  const chunk = ({ column }) => halfAndHalf(names[(column % 4) * 2], names[(column % 4) * 2 + 1]);
  const { viewer, shot } = await open(t, terrainMap({ wdtFlags: null, alpha: '4-bit', chunk }));
  assert.deepEqual(
    (await viewer.maps()).filter(({ kind }) => kind === 'terrain').map(({ name }) => name),
    ['vale'],
  );
  const picture = await shot(CORNER);
  const colours = names.map((_, index) => picture.of(((index + 0.5) * CHUNK) / 2, CHUNK * 1.5));
  for (const [index, colour] of colours.entries())
    for (const other of colours.slice(0, index)) assertApart(colour, other, 'two stand-ins');
  assert.equal((await summary(viewer)).filter((line) => /^error .*\.blp$/.test(line)).length, 8);
});

test('split ADTs draw as whole ones do, in any letter case', async (t) => {
  const chunk = ({ column }) => ({
    ...halfAndHalf('TILESET\\Red.BLP', 'Tileset/GREEN.blp'),
    shadow: (_, y) => y > 40,
    fineHoles: column === 1 && ((column, row) => column === row),
    liquid: column === 2 && { level: 3 },
  });
  const map = { chunk, alpha: 'rle', placements: [{ path: 'inn.wmo', at: [60, 50, 0], radius: 9 }] };
  const split = Object.entries(terrainMap({ ...map, name: 'split', split: true })).map(([path, file]) => [
    path.replace(/split_.*/, (name) => name.toUpperCase()),
    file,
  ]);
  const { viewer, shot } = await open(t, { ...terrainMap(map), ...Object.fromEntries(split) }, { map: 'VALE' });
  const whole = await shot(CORNER, { layers: { markers: true } });
  assertColour(whole.of(0.2 * CHUNK, 1.2 * CHUNK), COLOURS.red);
  assertColour(whole.of(0.8 * CHUNK, 1.8 * CHUNK), [28, 140, 28]);
  await viewer.open({ map: 'split' });
  assert.equal((await shot(CORNER, { layers: { markers: true } })).agreement(whole), 1);
  assert.deepEqual(await viewer.problems(), []);
});

test('a map says when it has no terrain, no texture names, or a broken WDT', async (t) => {
  const files = {
    ...terrainMap({ name: 'dungeon', tiles: [], wdtFlags: 0x1 }),
    ...terrainMap({ name: 'numbered', split: true, wdtFlags: 0x204, chunk: () => halfAndHalf(1234, 5678) }),
    ...terrainMap({ chunk: () => painted('red') }),
    [`${FOLDER}/vale.wdt`]: Buffer.from('junk'),
    [`${FOLDER}/vale.wdl`]: Buffer.from('junk'),
  };
  const { viewer, shot } = await open(t, files, { map: 'dungeon', view: undefined });
  const messages = async () => (await viewer.problems()).map(({ message }) => message).join('\n');
  assert.match(await messages(), /^has no terrain.*building.*$/);
  assert.equal(await viewer.probe(0, 0), null);

  await viewer.open({ map: 'numbered' });
  const picture = await shot(CORNER);
  assert.match(await messages(), /^names its textures by number.*$/);
  assertApart(picture.of(1.2 * CHUNK, CHUNK), picture.of(1.8 * CHUNK, CHUNK), 'the two textures');

  await viewer.open({ map: 'vale' });
  assertColour((await shot(CORNER)).of(CHUNK, CHUNK), COLOURS.red);
  assert.deepEqual(await summary(viewer), ['error vale.wdl', 'error vale.wdt']);
});

test('a map opens on ground that exists, however far from the middle of its WDT', async (t) => {
  const files = terrainMap({
    tiles: [
      [5, 60],
      [6, 60],
      [30, 30],
      [31, 30],
      [32, 30],
    ],
    height: (east) => 900 + 20 * Math.sin(east / 50),
    chunk: () => painted('red'),
  });
  for (const x of [30, 31, 32]) delete files[`${FOLDER}/vale_${x}_30.adt`];
  files[`${FOLDER}/vale_6_60.adt`] = Buffer.from('junk');
  const { picture } = await open(t, files, { view: undefined, settings: {} });
  assert.ok((await picture()).share(([red, , blue]) => red > blue + 60) > 0.25);
});
