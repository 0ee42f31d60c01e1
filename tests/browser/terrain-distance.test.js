import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS, describeBackends, distance } from './support/index.js';
import {
  above,
  assertApart,
  assertColour,
  COLOURS,
  lens,
  middleOf,
  openTerrain,
  painted,
  UNLIT,
  world,
} from './support/terrain.js';
import { CELL, CHUNK, TILE, terrainMap, tilesBetween } from './support/terrain-files.js';

const isGround = (colour) => distance(colour, COLOURS.red) <= 2;

/** Patches of rough and smooth ground, so that the two meshes meet all over the map. */
const hills = (east, south) =>
  12 * Math.sin(east / 41) * Math.cos(south / 37) +
  3 * Math.max(0, Math.sin(east / 70) * Math.sin(south / 60)) * Math.sin(east * 1.1) * Math.sin(south * 0.9);
const HILLS = terrainMap({ tiles: tilesBetween([31, 31], [32, 32]), height: hills, chunk: () => painted('red') });

const HOLES = { 2: { holes: 1 << 6 }, 3: { fineHoles: (column, row) => column === 5 && row === 2 } };
/** A plain that runs east, with a range of mountains beyond it that only the WDL has. */
const PLAIN = terrainMap({
  tiles: tilesBetween([32, 32], [38, 32]),
  coarseTiles: [
    [32, 32],
    [32, 30],
  ],
  height: (_, south) => (south < -TILE ? 300 : 0),
  chunk: ({ tile, column, row }) => ({ ...painted('red'), ...(tile[0] === 32 && row === 2 && HOLES[column]) }),
});
const EASTWARDS = { eye: world(20, TILE / 2, 150), target: world(600, TILE / 2, 0), fov: 50 };
const NORTHWARDS = { eye: world(TILE / 2, TILE / 2, 40), target: world(TILE / 2, -TILE, 100), fov: 50 };

/** Near chunks are outlined in green, middle ones in yellow and far ones in red. */
const TREATMENTS = { near: [77, 255, 102], middle: [255, 204, 51], far: [255, 77, 77] };

describeBackends('terrain detail', (backend) => {
  test('no sky shows through the ground where meshes or tiles meet', async (t) => {
    const views = [
      { eye: world(-200, -150, 230), target: world(0, 0, 0), fov: 35 },
      { eye: world(330, 40, 200), target: world(60, -20, 0), fov: 25 },
      above([3, -5], 240),
    ];
    const { shot, viewer } = await openTerrain(t, HILLS, {
      backend,
      view: views[0],
      settings: UNLIT,
      size: [480, 360],
    });
    for (const view of views) {
      const triangles = {};
      for (const lod of ['high', 'auto', 'low']) {
        assert.equal(
          (await shot(view, { lod })).count((colour) => !isGround(colour)),
          0,
          `gaps with lod ${lod}`,
        );
        triangles[lod] = (await viewer.stats()).triangles;
      }
      assert.ok(
        triangles.low < triangles.auto && triangles.auto < triangles.high,
        `both meshes are in view: ${JSON.stringify(triangles)}`,
      );
      assert.ok(
        triangles.low <= triangles.high / 2 + 1,
        'the coarse mesh has at most half the triangles, besides the sky',
      );
    }
  });

  test('no sky shows where an editor left neighbouring chunks at different heights', async (t) => {
    const chunk = ({ column, row }) => ({ ...painted('red'), lift: 0.33 * ((column + row) % 3) });
    const views = [1, -1].map((side) => ({
      eye: world(200 + 70 * side, 200 + 60 * side, 50),
      target: world(200, 200),
      fov: 35,
    }));
    const uneven = terrainMap({ chunk });
    const { shot } = await openTerrain(t, uneven, { backend, view: views[0], settings: UNLIT });
    for (const view of views)
      assert.equal(
        (await shot(view)).count((colour) => !isGround(colour)),
        0,
      );
  });

  test('ground behind a ridge is left out, unless a hole in the ridge shows it', async (t) => {
    const isRidge = (east) => east > 3.9 * CHUNK && east < 6.1 * CHUNK;
    const ridge = terrainMap({
      tiles: tilesBetween([31, 31], [33, 33]),
      height: (east) => (isRidge(east) ? 35 : 0),
      chunk: ({ tile, column, row }) => ({
        ...painted(tile[0] > 32 || (tile[0] === 32 && column > 6) ? 'green' : 'red'),
        holes: tile[0] === 32 && column === 3 && row === 2 ? 0xffff : 0,
      }),
    });
    const facing = (row, up) => ({
      eye: world(20, (row + 0.5) * CHUNK, up),
      target: world(400, (row + 0.5) * CHUNK, 0),
      fov: 30,
    });
    const settings = { ...UNLIT, layers: { ...UNLIT.layers, sky: false } };
    const { shot, viewer } = await openTerrain(t, ridge, { backend, view: facing(10, 20), settings, size: [160, 120] });
    const drawn = async (view) => ({
      beyond: (await shot(view, { lod: 'high' })).count((colour) => distance(colour, COLOURS.green) <= 2),
      triangles: (await viewer.stats()).triangles,
    });
    const [behind, over, through] = [
      await drawn(facing(10, 20)),
      await drawn(facing(10, 110)),
      await drawn(facing(2, 20)),
    ];
    assert.equal(behind.beyond, 0);
    assert.ok(behind.triangles < over.triangles / 4, `${behind.triangles} triangles against ${over.triangles}`);
    assert.ok(over.beyond > 500 && through.beyond > 200, `${over.beyond} and ${through.beyond} pixels beyond`);
  });

  test('by distance', async (t) => {
    const { shot, viewer, measure } = await openTerrain(t, PLAIN, { backend, view: EASTWARDS, settings: UNLIT });
    const fog = { layers: { fog: true } };

    await t.test('holes of both resolutions are open in both meshes and every blend mode', async () => {
      const view = above([3 * CHUNK, 2.5 * CHUNK], 1.6 * CHUNK);
      const openCells = (picture) => {
        const cells = Array.from({ length: 128 }, (_, index) => [index % 16, index >> 4]);
        return cells.filter(
          ([column, row]) => !isGround(picture.of(2 * CHUNK + (column + 0.5) * CELL, 2 * CHUNK + (row + 0.5) * CELL)),
        );
      };
      for (const settings of [
        { lod: 'high' },
        { lod: 'low' },
        { blend: 'multi-pass' },
        { blend: 'by-texture' },
        { blend: 'per-vertex' },
      ])
        assert.deepEqual(
          openCells(await shot(view, settings)),
          [
            [4, 2],
            [5, 2],
            [13, 2],
            [4, 3],
            [5, 3],
          ],
          JSON.stringify(settings),
        );
      assert.deepEqual(openCells(await shot(view, { layers: { holes: false } })), []);
    });

    await t.test('fog closes without a step, and what is beyond it is flat fog', async () => {
      const view = { eye: world(20, TILE / 2, 500), target: world(420, TILE / 2, 0), fov: 50 };
      const picture = await shot(view, fog);
      const line = Array.from({ length: 140 }, (_, step) => picture.of(200 + 4 * step, TILE / 2));
      assertColour(line[0], COLOURS.red, 'near ground', 12);
      assertApart(line.at(-1), COLOURS.red, 'far ground', 100);
      for (const [step, colour] of line.slice(1).entries())
        assertColour(colour, line[step], `fog at ${204 + 4 * step} yards`, 14);
      for (const colour of line.slice(89)) assertColour(colour, line.at(-1), 'ground beyond the view distance', 1);
      assertColour((await shot(view)).of(700, TILE / 2), COLOURS.red, 'far ground without fog');
    });

    await t.test('the wireframe is coloured by treatment', async () => {
      for (const [yards, treatment] of [
        [60, 'near'],
        [350, 'middle'],
        [700, 'far'],
      ]) {
        const view = {
          eye: world(20, TILE / 2, 120),
          target: world(20 + yards, TILE / 2, 0),
          fov: 800 / (yards + 100),
        };
        const picture = await shot(view, { ...fog, wireframe: true });
        const seen = Object.keys(TREATMENTS).filter(
          (name) => picture.count((colour) => distance(colour, TREATMENTS[name]) < 25) > 200,
        );
        assert.deepEqual(seen, [treatment]);
      }
    });

    await t.test('the wireframe shows the triangles of the mesh in use', async () => {
      const corner = middleOf(8, 8);
      const hasEdges = async (lod) => {
        const picture = await shot(above(corner, 2 * CELL), { wireframe: true, lod });
        const { pixelOf } = lens(above(corner, 2 * CELL));
        return [
          [0.5, 0],
          [0.25, 0.25],
          [0.75, 0.25],
          [0.5, 0.25],
        ].map(([u, v]) => {
          const [x, y] = pixelOf(corner[0] + u * CELL, corner[1] + v * CELL).map(Math.round);
          return picture.crop(x - 2, y - 2, 4, 4).count(([, green]) => green > 90) > 0;
        });
      };
      assert.deepEqual(await hasEdges('high'), [true, true, true, false]);
      assert.deepEqual(await hasEdges('low'), [true, true, false, false]);
    });

    await t.test('chunks outside the frustum are not drawn', async () => {
      await shot(EASTWARDS);
      const { triangles } = await measure(() => viewer.look(above(middleOf(8, 8), 10)));
      assert.ok(triangles >= 256 && triangles < 600, `${triangles} triangles for one chunk`);
    });

    await t.test('frozen culling keeps its chunks, and shows its frustum', async () => {
      const [spot, overview] = [middleOf(8, 8), above(middleOf(8, 8), 8 * CHUNK)];
      await shot(above(spot, 2 * CHUNK));
      await viewer.set({ freezeCulling: true });
      await viewer.settled();
      const frozen = await shot(overview, { freezeCulling: true });
      assert.ok(isGround(frozen.of(spot[0] + 9, spot[1] + 2)) && !isGround(frozen.of(...middleOf(11, 9))));
      assert.ok(frozen.count(([red, green, blue]) => Math.min(red, green, blue) > 110) > 50, 'the white frustum');
      assert.ok(frozen.count(([red, green]) => green > 110 && green > red) > 50, 'the green leaves of the quadtree');
      assert.equal((await shot(overview)).share(isGround), 1);
    });

    await t.test('the horizon stands in fog colour against the sky', async () => {
      const [mountain, sky] = [
        [TILE / 2, -TILE - 100, 200],
        [TILE / 2, -TILE - 100, 500],
      ];
      const [shown, hidden] = [
        await shot(NORTHWARDS, fog),
        await shot(NORTHWARDS, { layers: { fog: true, horizon: false } }),
      ];
      assertColour(shown.of(...mountain), (await shot(EASTWARDS, fog)).of(800, TILE / 2), 'the mountain', 1);
      assertApart(shown.of(...mountain), hidden.of(...mountain), 'mountain and sky', 8);
      assert.deepEqual(shown.of(...sky), hidden.of(...sky));
      assertColour(shown.of(TILE / 2, TILE / 2 - 110), COLOURS.red, 'a tile that the WDL has too', 8);
    });

    await t.test('the sky follows the hour, and can be turned off', async () => {
      const upwards = { eye: world(0, 0, 10), target: world(0, 10, 20), fov: 60 };
      const [noon, night, off] = [
        await shot(upwards),
        await shot(upwards, { hour: 0 }),
        await shot(upwards, { layers: { sky: false } }),
      ];
      assert.ok(
        noon.mean()[2] > 180 && noon.mean()[2] > noon.mean()[0] + 30 && night.mean()[2] < 70,
        `${noon.mean()}; ${night.mean()}`,
      );
      assert.ok(noon.distinctColours() > 20);
      assert.equal(off.distinctColours(), 1);
    });

    await t.test('the view distance reaches 3200 yards', async () => {
      const view = { eye: world(20, TILE / 2, 600), target: world(2000, TILE / 2, 0), fov: 30 };
      const [near, far] = [await shot(view, fog), await shot(view, { ...fog, viewDistance: 3200 })];
      assert.ok(near.of(2200, TILE / 2)[2] > 150 && far.of(2200, TILE / 2)[2] < 90);
      assert.equal((await viewer.stats()).tiles.active, 7);
    });
  });
});

test('the horizon of a whole world is read around the camera, and follows it', async (t) => {
  const range = 18 * TILE;
  const files = terrainMap({
    coarseTiles: tilesBetween([0, 16], [63, 48]),
    height: (east) => (east > range && east < range + TILE ? 900 : 0),
    chunk: () => painted('red'),
  });
  const view = (east) => ({ eye: world(east, 0, 50), target: world(east + 500, 0, 150), fov: 20 });
  const { shot, server } = await openTerrain(t, files, { backend: BACKENDS[0], view: view(0), size: [64, 48] });
  const read = server.requestsFor('.wdl').reduce((sum, { bytes }) => sum + bytes, 0);
  assert.ok(read < files['World/Maps/vale/vale.wdl'].length / 2, `${read} bytes of the WDL`);
  const [shown, hidden] = [await shot(view(14 * TILE)), await shot(view(14 * TILE), { layers: { horizon: false } })];
  assertApart(shown.at(32, 24), hidden.at(32, 24), 'a range that lay beyond the first reading, and the sky', 8);
});
