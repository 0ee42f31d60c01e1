import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS } from './support/index.js';
import { above, dot, lens, middleOf, minus, openTerrain, painted, unit, world } from './support/terrain.js';
import { TILE, terrainMap } from './support/terrain-files.js';

const height = (east, south) => 0.2 * east + 5 * Math.sin(south / 30);
const MAP = terrainMap({
  height,
  chunk: ({ column, row }) => ({
    ...painted('green'),
    area: row * 16 + column,
    holes: column === 2 && row === 2 ? 0xffff : 0,
  }),
});
/** Looking east, and a little down. */
const START = { eye: world(100, 260, 90), target: world(250, 260, 50), fov: 55 };
const SIZE = [160, 120];

const length = (vector) => Math.hypot(...vector);
const forward = ({ eye, target }) => unit(minus(target, eye));
const overGround = ({ eye: [x, y, z] }) => z - height(-y, -x);
const assertNear = (actual, expected, within, what) =>
  assert.ok(length(minus([actual].flat(), [expected].flat())) <= within, `${what} is ${actual}, not ${expected}`);

test('terrain cameras', async (t) => {
  const { viewer, page } = await openTerrain(t, MAP, { backend: BACKENDS[0], view: START, size: SIZE, hasTouch: true });
  const devtools = await page.context().newCDPSession(page);

  /** The views before and after an action. */
  async function trial(camera, action) {
    await viewer.set({ camera: 'fly' });
    await viewer.look(START);
    await viewer.set({ camera });
    await viewer.settled();
    const before = await viewer.view();
    await action();
    await viewer.settled();
    const after = await viewer.view();
    return { before, after, moved: minus(after.eye, before.eye) };
  }
  const drag = (right, down, button) => async () => {
    await page.mouse.move(80, 60);
    await page.mouse.down({ button });
    await page.mouse.move(80 + right, 60 + down, { steps: 3 });
    await page.mouse.up({ button });
  };
  /** Holds a key until the eye has gone so far. */
  const hold =
    (key, yards = 3) =>
    async () => {
      await page.focus('canvas');
      const { eye } = await viewer.view();
      await page.keyboard.down(key);
      await page.waitForFunction(
        ([from, yards]) => Math.hypot(...window.viewer.view().eye.map((part, axis) => part - from[axis])) > yards,
        [eye, yards],
      );
      await page.keyboard.up(key);
    };
  /** Each finger goes from its first point to its second. */
  const touch =
    (...fingers) =>
    async () => {
      const at = (share) =>
        fingers.map(([x, y, toX, toY], id) => ({ id, x: x + (toX - x) * share, y: y + (toY - y) * share }));
      await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
      for (const share of [0.5, 0.75, 1])
        await devtools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(share) });
      await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };

  await t.test('look goes exactly there, and a bad view changes nothing', async () => {
    await viewer.look(START);
    await assert.rejects(viewer.look({ eye: [1, 2, 3], target: [1, 2, 3] }), /differ/);
    await assert.rejects(viewer.look({ eye: [1, 2, Number.NaN] }), /eye/);
    await assert.rejects(viewer.look({ eye: [0, 0, 9], fov: 400 }), /fov/);
    assert.deepEqual(await viewer.view(), START);
  });

  await t.test('flying: keys move along the view, across it and up', async () => {
    const directions = {
      w: forward(START),
      s: minus([0, 0, 0], forward(START)),
      a: [1, 0, 0],
      ArrowRight: [-1, 0, 0],
      e: [0, 0, 1],
      q: [0, 0, -1],
    };
    for (const [key, direction] of Object.entries(directions)) {
      const { after, moved } = await trial('fly', hold(key));
      assertNear(unit(moved), direction, 0.01, `the way that ${key} goes`);
      assertNear(forward(after), forward(START), 0.001, 'the view');
    }
  });

  await t.test('flying: a drag turns on the spot, and the wheel moves in', async () => {
    const { after, moved } = await trial('fly', drag(30, 0));
    assert.ok(length(moved) === 0 && forward(after)[0] < -0.1, 'it has turned right, to the south');
    const wheeled = await trial('fly', async () => {
      await page.mouse.wheel(0, -200);
      await page.waitForFunction((z) => window.viewer.view().eye[2] !== z, START.eye[2]);
    });
    assertNear(unit(wheeled.moved), forward(START), 0.01, 'the way that the wheel goes');
  });

  await t.test('orbiting circles the ground in view', async () => {
    const { before, after, moved } = await trial('orbit', drag(40, 5));
    assertNear(overGround({ eye: before.target }), 0, 0.5, 'the height of the pivot');
    assert.deepEqual(after.target, before.target);
    assertNear(length(minus(after.eye, after.target)), length(minus(before.eye, before.target)), 0.01, 'the radius');
    assert.ok(length(moved) > 20);
  });

  await t.test('walking follows the ground', async () => {
    const { before, after, moved } = await trial('walk', hold('w', 5));
    for (const view of [before, after]) assertNear(overGround(view), 2, 0.1, "the eye's height");
    assert.ok(moved[1] < -4 && moved[2] > 0.8, 'it has gone east, uphill');
  });

  await t.test('one finger turns, a pinch moves in, and two fingers slide', async () => {
    const turned = await trial('fly', touch([60, 60, 110, 60]));
    assert.ok(length(turned.moved) === 0 && Math.abs(forward(turned.after)[0]) > 0.1);
    const pinched = await trial('fly', touch([70, 60, 40, 60], [90, 60, 120, 60]));
    assert.ok(dot(unit(pinched.moved), forward(START)) > 0.95);
    const slid = await trial('fly', touch([50, 40, 90, 40], [50, 80, 90, 80]));
    assert.ok(unit(slid.moved)[0] > 0.9, `the ground follows the fingers: ${slid.moved}`);
  });

  await t.test('pick finds the ground under a pixel, and nothing in the sky or a hole', async () => {
    await trial('fly', () => {});
    const place = [230, 310, height(230, 310)];
    const picked = await viewer.pick(...lens(START, SIZE).pixelOf(...place));
    assertNear(picked.position, world(...place), 0.2, 'the position');
    assert.equal(picked.area, 9 * 16 + 6);
    assert.equal(await viewer.pick(80, 0), null);
    await viewer.look(above(middleOf(2, 2), 80));
    assert.equal(await viewer.pick(80, 60), null);
  });

  await t.test('the overview shows the camera and the tile, and a click on it travels there', async () => {
    await trial('fly', () => {});
    const { camera, tiles } = await viewer.overview();
    assertNear([camera.x, camera.y, camera.heading], [100 / TILE, 260 / TILE, Math.PI / 2], 0.001, 'the camera');
    assert.deepEqual(tiles, [{ x: 0, y: 0, width: 1, height: 1, state: 'active' }]);
    const [west, east] = await page.evaluate(async () => {
      const { data, width } = await window.viewer.overviewImage();
      return [10, width - 10].map((x) => data[(200 * width + x) * 4]);
    });
    assert.ok(east > west + 30, 'the high ground in the east is paler');

    const { after } = await trial('fly', () => viewer.travel(0.9, 0.25));
    assertNear(after.eye.slice(0, 2), [-0.25 * TILE, -0.9 * TILE], 0.01, 'the eye');
    assert.ok(overGround(after) > 10, 'it has risen over the hill');
  });
});
