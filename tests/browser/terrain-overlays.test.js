import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeBackends, distance } from './support/index.js';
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
} from './support/terrain.js';
import { CHUNK, terrainMap } from './support/terrain-files.js';

const GROUND = COLOURS.blue;
/** Chunks of row 1, by column. */
const FEATURES = [
  { holes: 0xffff },
  { liquid: { level: -5, wet: (column) => column < 4 } },
  { impassable: true },
  { area: 7 },
  { area: 8 },
  { area: 7 },
];
const [MODEL, BUILDING] = [middleOf(3, 12), middleOf(8, 12)];
const ramp = (east, south) =>
  south > 4 * CHUNK && south < 9 * CHUNK ? Math.max(0, east - 9 * CHUNK) * (south < 6.1 * CHUNK ? 0.5 : 2) : 0;
const MAP = terrainMap({
  height: ramp,
  chunk: ({ column, row }) => ({ ...painted('blue'), ...(row === 1 && FEATURES[column]) }),
  placements: [
    { path: 'World\\Trees\\AVeryLongNameForAnOak.mdx', at: [...MODEL, 0] },
    { path: 'World\\Inn.wmo', at: [...BUILDING, 0], radius: 20 },
  ],
});
const ROW = above([3 * CHUNK, 2.3 * CHUNK], 4.5 * CHUNK);
const isMarked = (colour) => distance(colour, GROUND) > 20;

describeBackends('terrain overlays', (backend) => {
  test('each overlay marks its own places', async (t) => {
    const { shot } = await openTerrain(t, MAP, {
      backend,
      view: ROW,
      settings: { layers: { ...UNLIT.layers, holes: false } },
    });
    const markedColumns = (picture) =>
      [...FEATURES.keys()].filter((column) => isMarked(picture.of((column + 0.3) * CHUNK, 1.3 * CHUNK)));
    /** How many lines cross the middle row of pixels between two places. */
    function linesBetween(picture, view, from, to) {
      const [[left, y], [right]] = [from, to].map((place) =>
        lens(view)
          .pixelOf(...place)
          .map(Math.round),
      );
      return picture
        .crop(left, y, right - left, 1)
        .count((colour, x) => isMarked(colour) && !isMarked(picture.at(left + x - 1, y)));
    }

    await t.test('none is on at first', async () =>
      assert.equal((await shot(ROW)).crop(2, 2, 316, 236).count(isMarked), 0),
    );

    for (const [overlay, column] of [
      ['holes', 0],
      ['liquids', 1],
      ['impassable', 2],
    ])
      await t.test(overlay, async () => {
        const picture = await shot(ROW, { overlays: { [overlay]: true } });
        assert.deepEqual(markedColumns(picture), [column]);
        assert.equal(
          isMarked(picture.of((column + 0.8) * CHUNK, 1.3 * CHUNK)),
          overlay !== 'liquids',
          'its eastern half',
        );
      });

    await t.test('areas', async () => {
      const picture = await shot(ROW, { overlays: { areas: true } });
      assertApart(picture.of(...middleOf(3, 1)), picture.of(...middleOf(4, 1)), 'two areas');
      assertColour(picture.of(...middleOf(3, 1)), picture.of(...middleOf(5, 1)), 'one area', 0);
    });

    await t.test('grid', async () => {
      const picture = await shot(ROW, { overlays: { grid: true } });
      assert.equal(linesBetween(picture, ROW, middleOf(0, 2), middleOf(5, 2)), 5);
      assertApart(picture.at(0, 140), picture.of(CHUNK, 2.5 * CHUNK), 'the borders of tile and chunk');
    });

    await t.test('slope', async () => {
      const picture = await shot(above([9 * CHUNK, 6 * CHUNK], 5 * CHUNK, 10), { overlays: { slope: true } });
      const places = [
        [8 * CHUNK, 5 * CHUNK],
        [10 * CHUNK, 5 * CHUNK],
        [10 * CHUNK, 7 * CHUNK],
      ];
      const [level, gentle, steep] = places
        .map((place) => picture.of(...place, ramp(...place)))
        .map(([red, green]) => red - green);
      assert.ok(level < gentle - 20 && gentle < steep - 20, `red over green: ${level}, ${gentle}, ${steep}`);
    });

    await t.test('contours, one every 10 yards', async () => {
      const view = above([10 * CHUNK, 5 * CHUNK], 5 * CHUNK, 10);
      const picture = await shot(view, { overlays: { contours: true } });
      const place = (yardsEast) => [9 * CHUNK + yardsEast, 5 * CHUNK, Math.max(0, yardsEast / 2)];
      assert.equal(linesBetween(picture, view, place(10), place(90)), 4);
      assert.equal(linesBetween(picture, view, place(-60), place(-10)), 0);
    });

    await t.test('markers, with names and the boxes of buildings', async () => {
      const view = above([(MODEL[0] + BUILDING[0]) / 2, MODEL[1]], 7 * CHUNK, 60);
      const picture = await shot(view, { layers: { markers: true } });
      const marksNear = (place, right, down, reach) => {
        const [x, y] = lens(view)
          .pixelOf(...place)
          .map(Math.round);
        return picture.crop(x + right - reach, y + down - reach, 2 * reach, 2 * reach).count(isMarked);
      };
      assert.ok(marksNear(MODEL, 0, 0, 5) > 0, 'the pin');
      assert.ok(
        marksNear(MODEL, 45, -12, 6) > 10 && marksNear(BUILDING, 45, -12, 6) === 0,
        'a long name, and a short one',
      );
      assert.ok(marksNear([BUILDING[0], BUILDING[1] + 20, 20], 0, 0, 2) > 0, 'the top of the box');
      assert.equal((await shot(view)).crop(0, 60, 320, 120).count(isMarked), 0);
    });
  });
});
