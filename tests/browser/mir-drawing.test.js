import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertColour, is, mix, sum, times } from './support/colours.js';
import { describeBackends, openViewer, temporaryFolder } from './support/index.js';
import { ART, BARE, GROUND, image, library, map, meadow, viewFrom, viewOf } from './support/mir-files.js';

const SIZE = [320, 240];
const RED = [200, 30, 10];
const GREEN = [20, 160, 60];

describeBackends('Mir drawing', (backend) => {
  const open = (t, files, options) =>
    openViewer(t, { backend, data: temporaryFolder(t, files), view: viewFrom(0, 0, SIZE), settings: BARE, ...options });

  test('layers come in order, and each can be turned off', async (t) => {
    const cells = { '1,1': { middle: 0 }, '2,1': { middle: 0, front: 1 }, '3,2': { front: 0 }, '3,3': { front: 2 } };
    const objects = [image(48, 80, RED, [7, -44]), image(48, 32, [9, 9, 9]), image(48, 50, GREEN)];
    const files = { ...meadow(cells, objects), [`${ART}/Smtiles.Lib`]: library([image(48, 32, [1, 2, 250])]) };
    const { viewer, picture } = await open(t, files);
    const column = (shown, x, rows) => rows.map((y) => shown.at(x, y));
    let shown = await picture();
    assert.deepEqual(
      [shown.at(50, 40), shown.at(100, 40)],
      [
        [1, 2, 250],
        [9, 9, 9],
      ],
    );
    assert.deepEqual(column(shown, 150, [15, 16, 77, 78, 127, 128]), [GROUND, RED, RED, GREEN, GREEN, GROUND]);
    assert.deepEqual((await viewer.pick(150, 70)).position, [3, 2]);
    await viewer.set({ layers: { front: false, back: false } });
    shown = await picture();
    assert.deepEqual(
      [shown.at(100, 40), shown.at(150, 40)],
      [
        [1, 2, 250],
        [0, 0, 0],
      ],
    );
    await viewer.set({ layers: { front: true, back: true }, wireframe: true });
    shown = await picture();
    const outlines = [shown.at(10, 64), shown.at(48, 40), shown.at(160, 16)];
    assert.equal(new Set([...outlines, GROUND, RED, [1, 2, 250]].map(String)).size, 6, 'a colour for each layer');
  });

  test('each blend follows its equation', async (t) => {
    const cells = { '1,2': { front: 0 }, '3,2': { front: 0, animation: 0x80 } };
    const { viewer, picture } = await open(t, meadow(cells, [image(48, 40, (x) => [...RED, [0, 102, 255][x >> 4]])]));
    const normal = (alpha) => mix(GROUND, RED, alpha);
    const additive = (alpha) => sum(GROUND, times(RED, alpha));
    const opacity = (alpha) => mix(GROUND, RED, alpha > 0 ? 0.5 : 0);
    const blends = {
      auto: [normal, additive],
      normal: [normal, normal],
      additive: [additive, additive],
      opacity: [opacity, opacity],
    };
    for (const [blend, equations] of Object.entries(blends)) {
      await viewer.set({ blend });
      const shown = await picture();
      for (const [nth, equation] of equations.entries())
        for (const [third, alpha] of [0, 0.4, 1].entries())
          assertColour(
            shown.at(48 + 96 * nth + 16 * third + 8, 80),
            equation(alpha),
            1.5,
            `${blend} at alpha ${alpha}`,
          );
    }
    await viewer.look({ center: [400, 300], zoom: 0.4 });
    assertColour((await picture()).at(0.4 * 88, 0.4 * 80), opacity(1), 2, 'on a coarse level');
  });

  test('the hour dims the picture, and a cell lights it', async (t) => {
    const files = meadow({ '10,10': { front: 0, light: 1 } }, [image(1, 1, GROUND)]);
    const view = { center: [48 * 10 + 36 + 100, 32 * 10 + 41], zoom: 1 };
    const { viewer, picture } = await open(t, files, { view, settings: { layers: { actors: false } } });
    // The light's centre is at x = 60, and its radius 222.5.
    const stops = [255, 210, 160, 70, 40, 0].map((grey, fifth) => [60 + 44.5 * fifth, grey]);
    const cases = [
      [{ hour: 12 }, 255],
      [{ hour: 6 }, 50],
      [{ hour: 19 }, 50],
      [{ hour: 23 }, 0],
      [{ darkness: 0.6 }, 102],
      [{ layers: { lights: false } }, 255],
    ];
    for (const [settings, ambient] of cases) {
      await viewer.set(settings);
      const shown = await picture();
      for (const [x, grey] of stops)
        assertColour(
          shown.at(x, 120),
          times(GROUND, Math.min(255, ambient + grey) / 255),
          2,
          `${JSON.stringify(settings)} at ${x}`,
        );
    }
  });

  test('animations follow the clock, and only a new frame is drawn', async (t) => {
    const frames = [RED, GREEN, [0, 0, 0]].map((colour) => image(48, 40, colour));
    const { viewer, picture, measure, page } = await open(t, meadow({ '1,2': { front: 0, animation: 2 } }, frames));
    for (const [time, colour] of [
      [0, RED],
      [0.1, GREEN],
      [0.2, RED],
    ]) {
      await viewer.set({ time });
      assert.deepEqual((await picture()).at(60, 80), colour);
    }
    assert.equal((await measure(() => viewer.set({ time: 0.25 }))).draws, 0);
    await viewer.set({ time: null });
    assert.ok((await measure(() => page.waitForTimeout(500))).frames > 0);
    await viewer.look(viewOf(30, 30));
    await viewer.settled();
    assert.equal((await measure(() => page.waitForTimeout(300))).frames, 0);
  });

  test('the floor is drawn again only where it comes into view', async (t) => {
    const shade = (x, y) => ((x >> 1) * 7 + (y >> 1) * 3) % 16;
    const files = {
      'Map/tiles.map': map(60, 60, (x, y) => ({ back: shade(x, y) === 0 ? -1 : shade(x, y) })),
      [`${ART}/Tiles.Lib`]: library(Array.from({ length: 16 }, (_, nth) => image(96, 64, [16 * nth, 0, 0]))),
    };
    const { viewer, picture, measure } = await open(t, files, { view: viewFrom(6, 6, SIZE) });
    const { center } = await viewer.view();
    const nudge = await measure(() => viewer.look({ center: [center[0] + 3, center[1] + 2] }));
    assert.deepEqual([nudge.draws, nudge.triangles], [1, 2]);
    for (const [x, y] of [
      [9, 7],
      [15, 6],
      [40, 33],
      [6, 6],
    ]) {
      await viewer.look(viewFrom(x, y, SIZE));
      const isRight = ([red], left, top) => red === 16 * shade(x + Math.floor(left / 48), y + Math.floor(top / 32));
      assert.equal((await picture()).share(isRight), 1);
    }
  });

  test('an object rises into view from 60 rows below, at any zoom', async (t) => {
    const { viewer, picture } = await open(t, meadow({ '3,70': { front: 0 } }, [image(48, 2048, RED)], [40, 100]));
    assert.deepEqual(
      [223, 224].map(
        (
          (shown) => (y) =>
            shown.at(160, y)
        )(await picture()),
      ),
      [GROUND, RED],
    );
    for (const zoom of [0.6, 0.4, 0.2]) {
      await viewer.look({ center: [168, 300 - 100 / zoom], zoom });
      assertColour((await picture()).at(160, 235), RED);
    }
  });

  test('pixels are sharp from 1× up, and nothing seams or bleeds at any zoom', async (t) => {
    const files = {
      'Map/wall.map': map(200, 200, (_, y) => ({ back: 1, front: y % 2 ? 1 : -1 })),
      'Map/chequer.map': map(20, 20, (x) => ({ back: 2, front: x % 2 ? 2 : -1 })),
      [`${ART}/Tiles.Lib`]: library([null, image(96, 64, RED), image(96, 64, (x, y) => ((x ^ y) & 1 ? RED : GREEN))]),
      [`${ART}/Objects.Lib`]: library([
        null,
        image(48, 70, GROUND),
        image(48, 40, (x, y) => ((x ^ y) & 1 ? RED : GREEN)),
      ]),
    };
    const { viewer, picture } = await open(t, files, { map: 'wall', size: [160, 120], scale: 2 });
    for (const zoom of [3.3, 1, 0.77, 0.41, 0.27, 0.19, 0.11, 0.031]) {
      await viewer.look({ center: [4611.3, 3077.7], zoom });
      assert.equal((await picture()).share(is(GROUND)), 1, `zoom ${zoom}`);
    }
    await viewer.open({ map: 'chequer' });
    for (const zoom of [1, 1.37, 3]) {
      await viewer.look({ center: [480.3, 320.6], zoom });
      const shown = await picture();
      assert.equal(shown.distinctColours(), 2);
      const run = 2 * zoom;
      if (Number.isInteger(run))
        assert.equal(
          shown.crop(0, 0, 300, 200).share((colour, x, y) => `${colour}` !== `${shown.at(x + run, y)}`),
          1,
        );
    }
  });

  test('a background stays put behind the floor', async (t) => {
    const files = {
      ...meadow(),
      'Map/id1_1.map': map(20, 20, (x, y) => (x < 4 && y < 4 ? { back: 0 } : {})),
      'Data/Background.Lib': library(Object.assign([], { 10: image(300, 200, GREEN) })),
    };
    const { viewer, picture } = await open(t, files, { map: 'id1_1', view: viewFrom(2, 2, SIZE) });
    const shown = await picture();
    assert.deepEqual([shown.at(95, 63), shown.at(299, 199), shown.at(300, 200)], [GROUND, GREEN, [0, 0, 0]]);
    await viewer.set({ layers: { background: false } });
    assert.deepEqual((await picture()).at(200, 100), [0, 0, 0]);
  });

  test('a frame with more than the largest atlas holds drops no sprite', async (t) => {
    // Five images of 16 MB, each showing in one strip of the view.
    const colours = [0, 1, 2, 3, 4].map((nth) => [50 * nth, 255, 0]);
    const cells = Object.fromEntries(colours.map((_, nth) => [`${nth},10`, { front: nth }]));
    const { viewer, picture } = await open(
      t,
      meadow(
        cells,
        colours.map((colour) => image(2048, 2048, colour)),
      ),
    );
    const shown = await picture();
    assert.deepEqual(
      colours.map((_, nth) => shown.at(48 * nth + 24, 100)),
      colours,
    );
    assert.ok((await viewer.stats()).gpuBytes < 128e6);
  });
});
