import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeBackends, distance } from './support/index.js';
import {
  above,
  assertAgreement,
  assertApart,
  assertColour,
  COLOURS,
  dot,
  lens,
  middleOf,
  minus,
  openTerrain,
  painted,
  texture,
  UNLIT,
  unit,
  world,
} from './support/terrain.js';
import { blp, CELL, CHUNK, normalAt, TILE, terrainMap } from './support/terrain-files.js';

/** The light at noon, from `src/terrain/daylight.rs`. */
const NOON = { toSun: unit([-0.55, 0.33, 0.77]), sun: [0.7, 0.66, 0.56], ambient: [0.5, 0.53, 0.58] };

/** Colour and specular mask. Only the glossy ones have an `_s` file, and its colour is the one to be used. */
const MATTE = [
  [130, 40, 30, 0],
  [30, 120, 50, 0],
  [40, 50, 140, 0],
  [120, 110, 20, 0],
];
const GLOSSY = [
  [90, 30, 60, 100],
  [20, 90, 80, 10],
  [60, 60, 100, 60],
  [100, 70, 30, 120],
];
const LAW_TEXTURES = Object.fromEntries([
  ...MATTE.map((colour, index) => [texture(`matte${index}`), blp([...colour.slice(0, 3), 255])]),
  ...GLOSSY.map((_, index) => [texture(`glossy${index}`), blp([255, 0, 255, 255])]),
  ...GLOSSY.map((colour, index) => [texture(`glossy${index}_s`), blp(colour)]),
]);

/** One map with all three encodings, each in a tile of its own. */
const ENCODINGS = ['8-bit', '4-bit', 'rle'];
/** It faces roughly halfway between the sun and a camera overhead, so that it glints. */
const slope = (encoding) => (east, south) => 0.12 * (east - ENCODINGS.indexOf(encoding) * TILE) - 0.2 * south;

/** The column gives the number of layers, and the row the specular. Neighbours order their textures differently. */
function lawChunk(column, row, encoding) {
  const most = encoding === '4-bit' ? 255 : 85;
  const ramps = [null, (x) => x / 63, (_, y) => y / 63, (x, y) => (126 - x - y) / 126];
  const stored = (alpha) => (encoding === '4-bit' ? (alpha >> 4) * 17 : alpha);
  const layers = ramps.slice(0, column + 1).map((ramp, layer) => {
    const index = (layer + column) % 4;
    return {
      texture: texture(`${row === 0 ? 'matte' : 'glossy'}${index}`),
      texel: (row === 0 ? MATTE : GLOSSY)[index],
      alpha: ramp && ((x, y) => stored(Math.round(ramp(x, y) * most))),
    };
  });
  return { layers, shadow: (x, y) => x >= 20 && y >= 40, tint: column % 2 ? [150, 127, 90] : undefined };
}

const LAW_MAP = terrainMap({
  tiles: ENCODINGS.map((alpha, index) => [
    32 + index,
    32,
    {
      alpha,
      height: slope(alpha),
      chunk: ({ column, row }) => (column < 4 && row < 2 ? lawChunk(column, row, alpha) : painted('red')),
    },
  ]),
});
const lawView = (encoding) => above([ENCODINGS.indexOf(encoding) * TILE + 2 * CHUNK, CHUNK], 3 * CHUNK, 20);

const mix = (from, to, share) => from + (to - from) * share;

function bilinear(map, [u, v]) {
  const [x, y] = [Math.floor(u * 63), Math.floor(v * 63)];
  const along = (row) => mix(Number(map(x, row)), Number(map(x + 1, row)), u * 63 - x);
  return mix(along(y), along(y + 1), v * 63 - y);
}

/** The shading law, for a point `t` of a chunk. */
function shade({ layers, shadow, tint = [127, 127, 127] }, t, { encoding, normal, ray }) {
  let texel = layers[0].texel;
  for (const layer of layers.slice(1)) {
    const alpha = bilinear(layer.alpha, t) / 255;
    const replaced = encoding === '4-bit' ? texel : layers[0].texel;
    texel = texel.map((part, channel) => part + alpha * (layer.texel[channel] - replaced[channel]));
  }
  const shadowed = bilinear(shadow, t);
  const glint = Math.max(dot(normal, unit(minus(NOON.toSun, ray))), 0) ** 20;
  return [0, 1, 2].map((channel) => {
    const light = NOON.ambient[channel] + NOON.sun[channel] * Math.max(dot(normal, NOON.toSun), 0);
    const diffuse = texel[channel] * (tint[channel] / 127) * light * (1 - 0.3 * shadowed);
    return diffuse + NOON.sun[channel] * texel[3] * glint * (1 - shadowed);
  });
}

/** For each variant, how many of its pixels were compared with the law, and the largest difference. */
function compareWithLaw(picture, encoding) {
  const [view, height] = [lawView(encoding), slope(encoding)];
  const { ray: rayThrough } = lens(view);
  const [west, normal] = [ENCODINGS.indexOf(encoding) * TILE, unit(normalAt(height, 0, 0))];
  const overGround = ([x, y, z]) => z - height(-y, -x);
  const variants = {};
  picture.each((colour, x, y) => {
    const ray = rayThrough(x, y);
    const reach = overGround(view.eye) / (overGround(minus(view.eye, ray)) - overGround(view.eye));
    const inChunks = [-(view.eye[1] + ray[1] * reach) - west, -(view.eye[0] + ray[0] * reach)].map((it) => it / CHUNK);
    const [[column, row], t] = [inChunks.map(Math.floor), inChunks.map((it) => it % 1)];
    if (column > 3 || row > 1 || t.some((it) => it < 0.02 || it > 0.98)) return;
    const name = `${column + 1} layers, ${row === 0 ? 'matte' : 'specular'}`;
    variants[name] ??= { chunk: lawChunk(column, row, encoding), pixels: 0, worst: 0 };
    const variant = variants[name];
    variant.pixels += 1;
    variant.worst = Math.max(variant.worst, distance(colour, shade(variant.chunk, t, { encoding, normal, ray })));
  });
  return variants;
}

const QUARTERS = [COLOURS.red, COLOURS.green, COLOURS.blue, COLOURS.yellow];
const SCROLLS_FAST = 0x40 | (7 << 3);
const onto = (name, alpha) => ({ texture: texture(name), alpha });
/** Chunks of row 0, by column. */
const EXHIBITS = {
  repeats: painted('quarters'),
  fourLayers: { layers: [onto('red'), onto('green', 51), onto('blue', 51), onto('yellow', 102)] },
  shadow: { ...painted('red'), shadow: (x) => x > 31 },
  tint: { ...painted('yellow'), tint: [64, 127, 254] },
  masked: painted('halves'),
  scrolling: { layers: [onto('red'), { ...onto('quarters', 255), flags: SCROLLS_FAST }] },
  // A patch between the vertices, which lie 3.94 texels apart.
  patch: { layers: [onto('red'), onto('green', (x, y) => (x > 33 && x < 38 && y > 30 && y < 33 ? 255 : 0))] },
  bare: {},
};
const exhibit = (name) => middleOf(Object.keys(EXHIBITS).indexOf(name), 0);

/** Rows 1 to 7 carry one smooth wave of green over red. The rest have fine patterns. */
const wave = (east, south) => 127.5 + 60 * Math.sin(east / 15) + 60 * Math.sin(south / 15);
const EXHIBITION = {
  ...terrainMap({
    name: 'exhibition',
    chunk({ column, row, east, south }) {
      if (row === 0) return Object.values(EXHIBITS)[column] ?? painted('red');
      if (row > 7) return painted(column < 8 ? 'checks' : 'stripes');
      const alpha = (x, y) => Math.round(wave(east + (x / 63) * CHUNK, south + (y / 63) * CHUNK));
      return { layers: [onto('red'), onto('green', alpha)] };
    },
  }),
  [texture('quarters')]: blp((u, v) => [...QUARTERS[(u > 0.5) + 2 * (v > 0.5)], 255], { size: 256 }),
  [texture('halves')]: blp([60, 60, 60, 255]),
  [texture('halves_s')]: blp((u) => [60, 60, 60, u < 0.5 ? 0 : 200], { size: 64 }),
  // As in real files, the smaller mips hold the mean.
  [texture('checks')]: blp((u, v, mip) => Array(4).fill(mip > 3 ? 128 : (((u * 32) ^ (v * 32)) & 1) * 255), {
    size: 256,
  }),
  [texture('stripes')]: blp((u, _, mip) => Array(4).fill(mip > 5 ? 128 : ((u * 4) & 1) * 255), { size: 256 }),
};

describeBackends('terrain shading', (backend) => {
  test('the shading law', async (t) => {
    const { shot, viewer } = await openTerrain(
      t,
      { ...LAW_MAP, ...LAW_TEXTURES },
      { backend, view: lawView('4-bit'), settings: { layers: { fog: false } } },
    );
    for (const encoding of ENCODINGS) {
      const single = await shot(lawView(encoding));
      await t.test(`holds for all eight variants with ${encoding} blend maps`, () => {
        const variants = Object.entries(compareWithLaw(single, encoding));
        assert.equal(variants.length, 8);
        for (const [name, { pixels, worst }] of variants)
          assert.ok(pixels > 3000 && worst <= 4, `${name}: ${worst.toFixed(1)} levels off, in ${pixels} pixels`);
      });
      await t.test(`is the same in several passes with ${encoding} blend maps`, async () => {
        const singleDraws = (await viewer.stats()).draws;
        for (const blend of ['multi-pass', 'by-texture']) {
          assertAgreement(await shot(lawView(encoding), { blend }), single, { levels: 3, share: 0.99 }, blend);
          assert.notEqual((await viewer.stats()).draws, singleDraws, `${blend} is drawn in its own way`);
        }
      });
    }
  });

  test('textures and layers', async (t) => {
    const close = (name) => above(exhibit(name), CHUNK);
    const { shot } = await openTerrain(t, EXHIBITION, { backend, view: close('repeats'), settings: UNLIT });
    const colourOf = async (name, settings, eastOfMiddle = 0) => {
      const [east, south] = exhibit(name);
      return (await shot(close(name), settings)).of(east + eastOfMiddle, south);
    };
    const blendOf = (...shares) =>
      [0, 1, 2].map((channel) =>
        dot(
          shares,
          QUARTERS.map((colour) => colour[channel]),
        ),
      );

    await t.test('a texture repeats once a cell, with u east and v south', async () => {
      const picture = await shot(close('repeats'));
      for (let cell = 0; cell < 8; cell++)
        for (const [quarter, colour] of QUARTERS.entries())
          assertColour(
            picture.of((cell + 0.25 + (quarter % 2) / 2) * CELL, (cell + 0.25 + (quarter >> 1) / 2) * CELL),
            colour,
          );
    });

    await t.test('a hidden layer leaves its share to the base, and a hidden base is grey', async () => {
      assertColour(await colourOf('fourLayers'), blendOf(0.2, 0.2, 0.2, 0.4));
      assertColour(await colourOf('fourLayers', { layers: { layer1: false } }), blendOf(0.4, 0, 0.2, 0.4));
      assertColour(await colourOf('fourLayers', { layers: { layer2: false } }), blendOf(0.4, 0.2, 0, 0.4));
      assertColour(await colourOf('fourLayers', { layers: { layer3: false } }), blendOf(0.6, 0.2, 0.2, 0));
      const [red, green, blue] = await colourOf('shadow', { layers: { layer0: false } }, -8);
      assert.ok(red === green && green === blue);
    });

    await t.test('a chunk without layers is white', async () => assertColour(await colourOf('bare'), [255, 255, 255]));

    await t.test('shadows keep 70% of the light', async () => {
      assertColour(await colourOf('shadow', {}, -8), COLOURS.red);
      assertColour(await colourOf('shadow', {}, 8), [140, 28, 28]);
      assertColour(await colourOf('shadow', { layers: { shadows: false } }, 8), COLOURS.red);
    });

    await t.test('vertex colours tint by up to twice', async () => {
      assertColour(await colourOf('tint'), [101, 200, 80]);
      assertColour(await colourOf('tint', { layers: { vertexColors: false } }), COLOURS.yellow);
    });

    await t.test('the specular follows its mask, and glazes everything without it', async () => {
      const [east, south] = exhibit('masked');
      const [north, west, up] = NOON.toSun.map((part) => part * 20);
      const mirrored = { eye: world(east + west, south + north, up), target: world(east, south), fov: 20 };
      const brightness = async (layers) => {
        const picture = await shot(mirrored, { layers: { lighting: true, specular: true, ...layers } });
        return [0.25, 0.75].map((u) => picture.of(east + u * CELL, south)[0]);
      };
      const [[matte, matteToo], [dull, shiny], glazed] = [
        await brightness({ specular: false }),
        await brightness({}),
        await brightness({ specularMask: false }),
      ];
      assert.ok(
        Math.abs(matte - matteToo) <= 1 && Math.abs(dull - matte) <= 2,
        `${dull} where there is no mask, ${matte} with no specular`,
      );
      assert.ok(shiny > dull + 80 && glazed.every((level) => level > shiny), `${dull}, ${shiny} and glazed ${glazed}`);
    });

    await t.test('lighting follows the hour', async () => {
      const at = (hour) => colourOf('bare', { hour, layers: { lighting: true } });
      const [noon, evening, night] = [await at(12), await at(18), await at(0)];
      assert.ok(noon[1] > evening[1] && evening[1] > night[1] && night[1] < 128, `${noon}; ${evening}; ${night}`);
      assert.ok(evening[0] > evening[2] && night[2] > night[0], 'evening is warm and night is cold');
    });

    await t.test('an animated layer moves with the clock, and no other', async () => {
      const moved = async (name) =>
        1 -
        (await shot(close(name)))
          .crop(60, 20, 200, 200)
          .agreement((await shot(close(name), { time: 0.2 })).crop(60, 20, 200, 200), 3);
      assert.ok((await moved('scrolling')) > 0.3);
      assert.equal(await moved('repeats'), 0);
    });

    await t.test('per-vertex blending misses what lies between the vertices', async () => {
      assertColour(await colourOf('patch', {}, CELL / 2), COLOURS.green, 'the patch', 10);
      assertColour(await colourOf('patch', { blend: 'per-vertex' }, CELL / 2), COLOURS.red);
      assertColour(await colourOf('fourLayers', { blend: 'per-vertex' }), blendOf(0.2, 0.2, 0.2, 0.4));
    });

    await t.test('false colour shows layers 1 to 3 as red, green and blue', async () => {
      const base = await colourOf('repeats', { blend: 'weights' });
      assertColour(
        await colourOf('fourLayers', { blend: 'weights' }),
        [51, 51, 102].map((share, channel) => share + 0.2 * base[channel]),
      );
    });

    await t.test('no seam shows between blend maps, at any of their sizes', async () => {
      for (const chunks of [1, 6, 14, 30]) {
        const view = above([8 * CHUNK, 4 * CHUNK], chunks * CHUNK);
        const [picture, { pixelOf }] = [await shot(view), lens(view)];
        const yardsAPx = (chunks * CHUNK) / picture.height;
        const [[left, top], [right, bottom]] = [pixelOf(1 * CHUNK, 1.5 * CHUNK), pixelOf(15 * CHUNK, 7.5 * CHUNK)];
        const off = picture.count((colour, x, y) => {
          const green = wave(8 * CHUNK + (x + 0.5 - 160) * yardsAPx, 4 * CHUNK + (y + 0.5 - 120) * yardsAPx) / 255;
          return (
            x > left && x < right && y > top && y < bottom && distance(colour, blendOf(1 - green, green, 0, 0)) > 4
          );
        });
        assert.equal(off, 0, `pixels off the wave with ${chunks} chunks in view`);
      }
    });

    await t.test('mipmaps turn fine checks grey at a distance', async () => {
      const picture = await shot(above(middleOf(3, 12), 4 * CHUNK));
      assert.equal(
        picture.share((colour) => distance(colour, [128, 128, 128]) <= 6),
        1,
      );
    });

    await t.test('stripes that run into the distance stay sharp', async () => {
      const [east, south] = [12 * CHUNK, 9 * CHUNK];
      const picture = await shot({ eye: world(east, south, 6), target: world(east, south + 45, 0), fov: 40 });
      // A pixel there covers 8 texels across and 64 along, which is the width of a stripe.
      assertApart(
        picture.of(east + CELL / 8, south + 50),
        picture.of(east + (3 * CELL) / 8, south + 50),
        'the stripes',
        150,
      );
    });
  });
});
