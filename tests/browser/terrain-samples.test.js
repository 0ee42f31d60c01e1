import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { BACKENDS, describeBackends, NEEDS_SAMPLES, openViewer, sample, temporaryFolder } from './support/index.js';
import { above, assertAgreement, assertColour, middleOf, openTerrain, UNLIT } from './support/terrain.js';
import { CELL, CHUNK, terrainMap } from './support/terrain-files.js';

const LAKE = { eye: [-420, -2450, 190], target: [-100, -2800, 90], fov: 55 };
const SEA = { eye: [-850, -3120, 110], target: [-400, -2950, 20], fov: 55 };
const GRASS = { eye: [-30, -2830, 28], target: [180, -2900, 65], fov: 55 };
const JADE_FOREST = { eye: [-500, -2750, 750], target: [-200, -2950, 60], fov: 75 };
const VALLEY = { eye: [900, 1180, 90], target: [1030, 850, 20], fov: 55 };
const SIZE = [320, 180];
const ORANGE_SLIME = 181;

const expected = () => JSON.parse(readFileSync(sample('wow/expected.json'), 'utf8'));

async function assertBlendModesAgree({ viewer, picture }) {
  const single = await picture();
  assert.ok(single.distinctColours() > 1000, 'there is a landscape');
  for (const blend of ['multi-pass', 'by-texture']) {
    await viewer.set({ blend });
    assertAgreement(await picture(), single, { levels: 3, share: 0.99 }, blend);
  }
  await viewer.set({ blend: 'single-pass' });
}

function assertSpot(actual, point, tolerance) {
  const where = `${point.case} at ${point.x}, ${point.y}`;
  const exact = ({ hole, area, shadow, layers, liquid }) => [
    hole,
    area,
    shadow,
    layers.map(({ texture }) => texture),
    liquid?.type,
  ];
  assert.deepEqual(exact(actual), exact(point), where);
  const near = (one, other, within) => assert.ok(Math.abs(one - other) <= within, `${one} for ${other}: ${where}`);
  near(actual.height, point.height, tolerance.height);
  if (point.liquid) near(actual.liquid.height, point.liquid.height, tolerance.liquid_height);
  for (const [index, { weight }] of point.layers.entries()) near(actual.layers[index].weight, weight, tolerance.weight);
}

test('every sample map opens on its ground, probes as expected and names what it lacks', NEEDS_SAMPLES, async (t) => {
  const { maps, tolerance } = expected();
  const data = maps.map(({ root }) => sample(`wow/${root}`));
  const tab = await openViewer(t, { backend: BACKENDS[0], data, map: maps.at(-1).map, size: [96, 64] });
  for (const [index, { root, map, points, missing_textures: missing }] of maps.entries())
    await t.test(root, async () => {
      await tab.viewer.open({ data: tab.server.roots[index], map });
      await tab.viewer.settled();
      const byTile = points.toSorted((a, b) => String(a.tile).localeCompare(String(b.tile)));
      for (const point of byTile) assertSpot(await tab.viewer.probe(point.x, point.y), point, tolerance);
      assert.equal(await tab.viewer.probe(17000, 17000), null);
      assert.notEqual(await tab.viewer.pick(48, 40), null, 'the opening view is of ground');
      const { eye, target } = await tab.viewer.view();
      assert.ok(Math.hypot(eye[0] - target[0], eye[1] - target[1]) > 175, 'and from some way off, not from above');

      const problems = await tab.viewer.problems();
      const filesWith = (code) => problems.filter((problem) => problem.code === code).map(({ file }) => file);
      assert.deepEqual(filesWith('missing-texture').sort(), missing);
      assert.equal(filesWith('damaged-tile').length > 0, root === 'odd/broken-water');
      assert.deepEqual(
        problems.filter(({ code }) => !['missing-texture', 'missing-tile', 'damaged-tile'].includes(code)),
        [],
      );
    });

  await t.test('the blend modes agree on 4-bit blend maps with shadows', async () => {
    await tab.page.setViewportSize({ width: SIZE[0], height: SIZE[1] });
    await tab.viewer.open({ data: tab.server.roots[maps.findIndex(({ root }) => root === 'odd/alpha4-shadows')] });
    await assertBlendModesAgree(tab);
  });
});

test('the loose sample textures serve as ground and as liquids', NEEDS_SAMPLES, async (t) => {
  const { blp: cases } = expected();
  const liquids = [
    { type: 3, level: 1 },
    { type: ORANGE_SLIME, level: 1 },
  ];
  const chunk = ({ column, row }) => ({
    layers: [{ texture: cases[column % cases.length].path }],
    liquid: row === 1 && liquids[column],
  });
  const textures = Object.fromEntries(cases.map(({ path }) => [path, readFileSync(sample(`wow/${path}`))]));
  const data = [sample('wow/odd/liquids'), temporaryFolder(t, { ...terrainMap({ chunk }), ...textures })];
  const { shot, viewer, server } = await openTerrain(
    t,
    {},
    { backend: BACKENDS[0], data, settings: UNLIT, size: [65, 65] },
  );
  for (const [column, { path, width, height, texels }] of cases.entries()) {
    const west = column * CHUNK + CELL;
    assert.ok((await shot(above([west + CELL / 2, 1.5 * CELL], CELL))).distinctColours() > 8, `${path} is no stand-in`);
    // Other sizes are resampled, which blurs single texels.
    if (width !== height || width < 256) continue;
    for (const { x, y, rgba } of texels.filter(({ mip }) => mip === 0).slice(0, 2)) {
      const texel = [west + ((x + 0.5) / width) * CELL, CELL + ((y + 0.5) / height) * CELL];
      assertColour((await shot(above(texel, 0.1, 2))).at(32, 32), rgba, `${path} at ${x}, ${y}`, 4);
    }
  }
  const slime = (time) => shot(above(middleOf(1, 1), 2 * CELL), { time });
  assert.ok((await slime(0)).agreement(await slime(0.13)) < 0.9, 'four frames of thirty still move');
  assert.equal(server.requestsFor(/LavaOrange\.\d\.blp/).length, 4);
  assert.deepEqual(await viewer.problems(), []);
});

describeBackends('real terrain', (backend) => {
  test('Jade Forest', NEEDS_SAMPLES, async (t) => {
    const tab = await openViewer(t, { backend, data: sample('wow/jade-forest'), view: GRASS, size: SIZE });
    const { viewer, picture, measure, meter, page } = tab;
    const oneFrame = async (change) => {
      const { draws, triangles, frames } = await measure(change);
      return { draws: draws / frames, triangles: triangles / frames };
    };

    await t.test('a still picture draws nothing', async () => {
      assert.equal((await measure(() => sleep(300))).draws, 0);
    });

    await t.test('the blend modes agree', () => assertBlendModesAgree(tab));

    await t.test('at 1066 yards, automatic detail saves a third of the triangles and looks the same', async () => {
      for (const view of [LAKE, SEA]) {
        await viewer.look(view);
        // Frames drawn while tiles still load would count too few triangles.
        await viewer.set({ viewDistance: 1066, lod: 'low' });
        await viewer.settled();
        const drawn = async (lod) => ({
          ...(await oneFrame(() => viewer.set({ lod }))),
          picture: await picture(),
        });
        const [high, auto] = [await drawn('high'), await drawn('auto')];
        assert.ok(auto.triangles <= (high.triangles * 2) / 3, `${auto.triangles} triangles of ${high.triangles}`);
        assert.ok(auto.draws <= 24, `${auto.draws} draws`);
        assertAgreement(auto.picture, high.picture, { levels: 8, share: 0.97 });
      }
    });

    await t.test('all nine tiles take at most 24 draws and 30 MB at 1280×720', async () => {
      await viewer.set({ viewDistance: 533, lod: 'auto' });
      await viewer.look(JADE_FOREST);
      await page.setViewportSize({ width: 1280, height: 720 });
      await viewer.settled();
      const { draws } = await oneFrame(() => viewer.look(GRASS));
      const [{ gpuBytes }, stats] = [await meter(), await viewer.stats()];
      t.diagnostic(`${draws} draws, ${gpuBytes} bytes`);
      assert.equal(stats.tiles.active, 9);
      assert.ok(draws <= 24 && gpuBytes <= 30e6);
      assert.equal(stats.draws, draws);
      // On WebGL2 the meter also sees wgpu's copy of the canvas, which is not the viewer's.
      const ownBytes = gpuBytes - (backend === 'webgl2' ? 1280 * 720 * 4 : 0);
      assert.ok(Math.abs(stats.gpuBytes / ownBytes - 1) < 0.05, `stats() says ${stats.gpuBytes} bytes`);
    });
  });

  test('the blend modes agree on Gilneas, across raw and compressed tiles', NEEDS_SAMPLES, async (t) => {
    const data = [sample('wow/gilneas'), sample('wow/odd/gilneas-sand')];
    const tab = await openViewer(t, { backend, data, view: VALLEY, size: SIZE });
    await assertBlendModesAgree(tab);
    assert.deepEqual(await tab.viewer.problems(), []);
  });
});
