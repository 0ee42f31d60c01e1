import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeBackends, distance } from './support/index.js';
import {
  above,
  assertApart,
  assertColour,
  COLOURS,
  middleOf,
  openTerrain,
  painted,
  UNLIT,
  world,
} from './support/terrain.js';
import { blp, CELL, CHUNK, terrainMap } from './support/terrain-files.js';

const [WATER, OCEAN, MAGMA, SLIME] = [1, 2, 3, 4];
const GROUND = COLOURS.red;
const LEVEL = 2;
/** Row 1, by column. Row 2 is the same as MCLQ. */
const POOLS = [
  { type: WATER },
  { type: OCEAN },
  { type: MAGMA },
  { type: SLIME },
  { type: WATER, depth: 8 },
  { type: WATER, wet: (column, row) => column === 5 && row === 2 },
  { type: WATER, level: -1 },
];
const LAKE = middleOf(8, 11);
const MAP = terrainMap({
  // A lake with a yellow pillar in it.
  height: (east, south) => (south < 6 * CHUNK ? 0 : Math.hypot(east - LAKE[0], south - LAKE[1]) < 8 ? 30 : -20),
  chunk({ column, row }) {
    if (row > 6)
      return { ...painted(column === 8 && row === 11 ? 'yellow' : 'red'), liquid: { type: OCEAN, level: LEVEL } };
    const pool = (row === 1 || row === 2) && POOLS[column];
    return { ...painted('red'), liquid: pool && { level: LEVEL, ...pool, old: row === 2 } };
  },
});
const POOL_VIEW = above([3.5 * CHUNK, 2 * CHUNK], 5.4 * CHUNK, 20);
const LAKE_VIEW = { eye: world(LAKE[0], LAKE[1] - 90, 25), target: world(...LAKE, LEVEL), fov: 40 };
const meanNear = (picture, column, row) => {
  const samples = Array.from({ length: 49 }, (_, at) =>
    picture.of((column + ((at % 7) + 1) / 8) * CHUNK, (row + (Math.floor(at / 7) + 1) / 8) * CHUNK, LEVEL),
  );
  return [0, 1, 2].map((channel) => samples.reduce((sum, colour) => sum + colour[channel], 0) / samples.length);
};

describeBackends('terrain liquids', (backend) => {
  test('with built-in frames', async (t) => {
    const { shot, viewer, measure } = await openTerrain(t, MAP, { backend, view: POOL_VIEW, settings: UNLIT });
    for (const water of ['frames', 'live']) {
      await t.test(`${water}: each kind has its colour, from MH2O and MCLQ alike`, async () => {
        const picture = await shot(POOL_VIEW, { water });
        for (const row of [1, 2]) {
          const [lake, ocean, magma, slime, shallows, , buried] = POOLS.map((_, column) =>
            meanNear(picture, column, row),
          );
          for (const [red, , blue] of [lake, ocean]) assert.ok(blue > red + 30, `water is blue: ${lake}; ${ocean}`);
          assertApart(lake, ocean, 'lake and ocean', 10);
          assert.ok(magma[0] > magma[1] + 50 && magma[1] > magma[2], `magma is orange: ${magma}`);
          assert.ok(slime[1] > slime[0] && slime[1] > slime[2] + 40, `slime is green: ${slime}`);
          assert.ok(
            shallows[0] > lake[0] + 60 && shallows[0] < GROUND[0] - 10,
            `the ground shows in shallows: ${shallows}`,
          );
          assertColour(buried, GROUND, 'ground over a liquid');
          const cell = (column, line) =>
            picture.of(5 * CHUNK + (column + 0.5) * CELL, row * CHUNK + (line + 0.5) * CELL, LEVEL);
          assertApart(cell(5, 2), GROUND, 'the wet cell', 100);
          for (const dry of [cell(4, 2), cell(5, 3), cell(2, 5)]) assertColour(dry, GROUND, 'a dry cell');
        }
      });

      await t.test(`${water}: it moves with the clock`, async () => {
        const first = await shot(LAKE_VIEW, { water });
        assert.ok(first.agreement(await shot(LAKE_VIEW, { water, time: 0.9 }), 1) < 0.9);
        assert.equal(first.agreement(await shot(LAKE_VIEW, { water })), 1);
      });

      await t.test(`${water}: it sorts against the ground, from below too`, async () => {
        const pillar = (up) => [LAKE[0], LAKE[1] - 8, up];
        const fromAbove = await shot(LAKE_VIEW, { water });
        assertColour(fromAbove.of(...pillar(15)), COLOURS.yellow, 'the pillar over the water');
        assertApart(fromAbove.of(...pillar(-8)), COLOURS.yellow, 'the pillar under it', 80);

        const diving = { eye: world(LAKE[0], LAKE[1] - 40, -10), target: world(...pillar(LEVEL)), fov: 60 };
        const [wet, drained] = [await shot(diving, { water }), await shot(diving, { layers: { water: false } })];
        assert.ok(wet.of(...pillar(-8))[0] > 120, `the pillar is in front of the surface: ${wet.of(...pillar(-8))}`);
        assertColour(drained.of(...pillar(15)), COLOURS.yellow, 'the pillar');
        assertApart(wet.of(...pillar(15)), wet.of(...pillar(-8)), 'the surface covers the top of the pillar');
      });
    }

    await t.test('live water mirrors the sky at a low angle, and glitters in the sun', async () => {
      const live = { water: 'live', layers: { lighting: true, specular: true } };
      const lookFrom = (east, south, up) => ({
        eye: world(100 + east, 400 + south, LEVEL + up),
        target: world(100, 400, LEVEL),
        fov: 8,
      });
      const [steep, low] = [await shot(lookFrom(0, 10, 60), live), await shot(lookFrom(-5, 100, 8), live)];
      assert.ok(low.crop(140, 115, 40, 10).mean()[2] > steep.mean()[2] + 40);

      const glitter = async (specular) =>
        (await shot(lookFrom(20, -33, 46), { ...live, layers: { lighting: true, specular } })).share(
          ([red]) => red > 200,
        );
      const [sunlit, dull] = [await glitter(true), await glitter(false)];
      assert.ok(sunlit > 0.01 && sunlit < 0.9 && dull === 0, `${sunlit} and ${dull}`);
    });

    await t.test('the water layer can be turned off', async () => {
      const picture = await shot(POOL_VIEW, { layers: { water: false } });
      for (const column of POOLS.keys()) assertColour(meanNear(picture, column, 1), GROUND);
    });

    await t.test('the wireframe outlines it', async () => {
      const lines = (picture) => picture.count((colour) => distance(colour, [77, 179, 255]) < 40);
      const view = above(middleOf(0, 1), CHUNK);
      assert.ok(lines(await shot(view, { wireframe: true })) > 100 && lines(await shot(view)) === 0);
    });

    await t.test('a running clock redraws only while a liquid is in view', async () => {
      const framesIn = async (view) => {
        await shot(view, { time: null });
        return (await measure(() => new Promise((resolve) => setTimeout(resolve, 400)))).frames;
      };
      assert.ok((await framesIn(LAKE_VIEW)) > 0);
      assert.equal(await framesIn(above(middleOf(12, 2), CHUNK)), 0);
      assert.deepEqual(await viewer.problems(), []);
    });
  });

  test("the data's own 30 frames are cycled, with their specular mask", async (t) => {
    const frames = (path, texel) =>
      Array.from({ length: 30 }, (_, index) => [`XTextures/${path}.${index + 1}.blp`, blp(texel(index))]);
    const files = Object.fromEntries([
      ...frames('lava/lava', (index) => [index * 8, 100, 0, 255]),
      ...frames('ocean/ocean_h', (index) => [0, 0, 0, index ? 255 : 0]),
    ]);
    const { shot } = await openTerrain(t, { ...MAP, ...files }, { backend, view: POOL_VIEW, settings: UNLIT });
    for (const [time, frame] of [
      [0, 0],
      [0.09, 1],
      [1.77, 29],
      [1.83, 0],
    ])
      assertColour(meanNear(await shot(POOL_VIEW, { time }), 2, 1), [frame * 8, 100, 0], `magma at ${time} s`);

    const intoTheSun = { eye: world(120, 367, LEVEL + 46), target: world(100, 400, LEVEL), fov: 8 };
    const red = async (time) =>
      (await shot(intoTheSun, { time, layers: { lighting: true, specular: true } })).mean()[0];
    assert.ok((await red(0.09)) > (await red(0)) + 60);
  });
});
