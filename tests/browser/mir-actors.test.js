import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertColour, is, mix, sum } from './support/colours.js';
import { BACKENDS, describeBackends, distance, openViewer, temporaryFolder } from './support/index.js';
import { GROUND, image, library, meadow, viewOf } from './support/mir-files.js';

const [BODY, HEAD, WINGS, WEAPON, MOUNT] = [
  [250, 0, 0],
  [0, 100, 0],
  [0, 0, 90],
  [200, 200, 0],
  [120, 60, 0],
];
const TREE = [0, 200, 100];
/** The canvas pixel of the player's anchor, when the camera is on them. */
const ANCHOR = [160 - 24, 120 - 16];
const KEYS = [['w'], ['w', 'd'], ['d'], ['s', 'd'], ['s'], ['s', 'a'], ['a'], ['w', 'a']];
const STEPS = [
  [0, -1],
  [1, -1],
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
];

const everyFrame = (...shape) => library(Array(600).fill(image(...shape)));
/** Each part is a band; the head's overlaps the wings', and the weapon's the body's. */
const PLAYER = {
  'Data/CArmour/00.Lib': everyFrame(40, 20, BODY, [0, 0]),
  'Data/CWeapon/00.Lib': everyFrame(10, 30, WEAPON, [30, 0]),
  'Data/CHair/00.Lib': everyFrame(20, 20, HEAD, [0, -20]),
  'Data/CHumEffect/00.Lib': everyFrame(30, 20, WINGS, [10, -20]),
  'Data/Mount/00.Lib': everyFrame(20, 30, MOUNT, [0, 0]),
};

async function visit(t, backend, files, options) {
  const data = temporaryFolder(t, files);
  const tab = await openViewer(t, { backend, data, view: viewOf(20, 20), settings: { crowd: 0 }, ...options });
  await tab.page.focus('canvas');
  /** Waits until the camera rests on a cell, which it does when the player stands there. */
  const arriveAt = (x, y) =>
    tab.page.waitForFunction((center) => `${window.viewer.view().center}` === `${center}`, viewOf(x, y).center, {
      timeout: 30_000,
    });
  /** Presses keys together, and lets go before the next frame. */
  const tap = (...keys) =>
    tab.evaluate((keys) => {
      for (const type of ['keydown', 'keyup'])
        for (const key of keys)
          document.querySelector('canvas').dispatchEvent(new KeyboardEvent(type, { code: `Key${key.toUpperCase()}` }));
    }, keys);
  const onPlayer = async () => {
    const shown = await tab.picture();
    return (x, y) => shown.at(ANCHOR[0] + x, ANCHOR[1] + y);
  };
  return { ...tab, arriveAt, tap, onPlayer };
}

describeBackends('Mir actors', (backend) => {
  test('a tree in front hides the player, who shows through it at 0.4', async (t) => {
    const cells = { '20,20': { front: 0 }, '20,22': { front: 1 } };
    const objects = [image(48, 100, [9, 9, 9]), image(48, 200, (x) => (x < 8 ? TREE : [0, 0, 0, 0]))];
    const { viewer, onPlayer } = await visit(t, backend, { ...meadow(cells, objects), ...PLAYER });
    let at = await onPlayer();
    assertColour(at(4, 10), mix(TREE, BODY, 0.4), 0.6, 'the ghost of the body');
    assertColour(at(4, -10), mix(TREE, HEAD, 0.4), 0.6, 'the ghost of the head');
    assertColour(at(20, 10), BODY, 0, "the body, over its own row's object");
    await viewer.set({ player: { mounted: true } });
    at = await onPlayer();
    assertColour(at(4, 25), mix(TREE, MOUNT, 0.4), 0.6, 'the ghost of the mount');
    assert.deepEqual(
      [at(15, 10), at(15, 25), at(35, 25)],
      [mix(mix(BODY, MOUNT, 0.4), BODY, 0.4).map(Math.round), MOUNT, [9, 9, 9]],
    );
    await viewer.set({ layers: { ghost: false } });
    assert.deepEqual((await onPlayer())(4, 10), TREE);
  });

  test('the player walks in eight directions, with head, wings and weapon in order', async (t) => {
    const { viewer, tap, arriveAt, onPlayer } = await visit(t, backend, { ...meadow(), ...PLAYER });
    let [x, y] = [20, 20];
    for (const [direction, keys] of KEYS.entries()) {
      await tap(...keys);
      [x, y] = [x + STEPS[direction][0], y + STEPS[direction][1]];
      await arriveAt(x, y);
      const areWingsOnTop = [0, 1, 2, 6, 7].includes(direction);
      await viewer.set({ layers: { ghost: false } });
      const at = await onPlayer();
      assertColour(at(15, -10), areWingsOnTop ? sum(HEAD, WINGS) : HEAD, 1, `head and wings, direction ${direction}`);
      assertColour(at(25, -10), sum(GROUND, WINGS));
      assertColour(at(35, 10), direction >= 1 && direction <= 4 ? WEAPON : BODY, 1, `weapon, direction ${direction}`);
      await viewer.set({ layers: { ghost: true } });
      assertColour((await onPlayer())(15, -10), areWingsOnTop ? sum(HEAD, WINGS) : mix(sum(HEAD, WINGS), HEAD, 0.4));
    }
  });

  test('500 monsters on the move at night take at most 8 draws', async (t) => {
    const files = {
      ...meadow(),
      'Envir/MonGen.txt': 'meadow 20 20 Wolf 5 500 1',
      'Envir/MapInfo.txt': 'meadow 21 20 -> meadow 1 1',
    };
    const { viewer, picture, measure, page } = await visit(t, backend, files, {
      size: [640, 480],
      settings: { hour: 23, time: 3 },
    });
    await page.mouse.move(300, 200);
    const before = await picture();
    await viewer.set({ time: 3.7 });
    assert.ok((await picture()).agreement(before, 8) < 0.95);
    const { draws, frames } = await measure(() => viewer.look(viewOf(20, 21)));
    t.diagnostic(`${draws} draws in ${frames} frames`);
    assert.ok(draws / frames <= 8, `${draws} draws in ${frames} frames`);
    assert.ok((await viewer.stats()).triangles > 2 * 480);
  });
});

const [backend] = BACKENDS;

test('a click finds the way round a wall, keys stop at it, and Shift runs', async (t) => {
  const wall = Object.fromEntries([18, 19, 20, 21].map((y) => [`21,${y}`, { blocked: true }]));
  const { viewer, page, tap, arriveAt } = await visit(t, backend, { ...meadow(wall), ...PLAYER });
  await tap('d');
  await page.waitForTimeout(900);
  assert.deepEqual(await viewer.view(), viewOf(20, 20));
  await page.evaluate(() => {
    window.rows = [];
    window.viewer.addEventListener('view', ({ detail }) => window.rows.push(Math.floor(detail.center[1] / 32)));
  });
  await page.mouse.click(160 + 96, 120);
  await arriveAt(22, 20);
  assert.ok((await page.evaluate(() => Math.max(...window.rows))) >= 21);
  await page.keyboard.down('Shift');
  await tap('d');
  await arriveAt(24, 20);
  await page.keyboard.press('m');
  assert.equal((await viewer.settings()).player.mounted, true);
  await tap('d');
  await arriveAt(27, 20);
});

test('look stays where it is told, and the next step starts from there', async (t) => {
  const { viewer, page, tap, arriveAt } = await visit(t, backend, meadow(), { settings: { time: null } });
  await page.mouse.click(160 + 144, 120);
  await page.waitForTimeout(200);
  await viewer.look(viewOf(5, 5));
  await page.waitForTimeout(1500);
  assert.deepEqual(await viewer.view(), viewOf(5, 5));
  await tap('s');
  await arriveAt(5, 6);
});

test('a door opens for the player, and shuts behind them', async (t) => {
  const cells = { '22,20': { front: 0, door: 3, doorStep: 1 }, '22,17': { front: 0, door: 3, doorStep: 1 } };
  const { page, tap, arriveAt, picture } = await visit(t, backend, {
    ...meadow(cells, [image(48, 20, TREE), image(48, 20, [255, 0, 255])]),
    ...PLAYER,
  });
  const shut = async () => (await picture()).count(is(TREE));
  assert.equal(await shut(), 2 * 48 * 20);
  await tap('d');
  await arriveAt(21, 20);
  assert.equal(await shut(), 0);
  await page.waitForTimeout(5200);
  assert.equal(await shut(), 2 * 48 * 20);
});

test("a skill's effect adds light, with no black box unless normal blending is forced", async (t) => {
  const { viewer, page, picture } = await visit(t, backend, { ...meadow(), ...PLAYER });
  const plain = await picture();
  const differs = (shown, sign) =>
    shown.count((colour, x, y) => colour.some((value, channel) => sign * (value - plain.at(x, y)[channel]) > 2));
  for (const [nth, key] of ['1', '2', '3'].entries()) {
    await viewer.set({ time: 10 * nth, blend: 'auto' });
    await page.keyboard.press(key);
    await viewer.settled();
    await viewer.set({ time: 10 * nth + 0.4 });
    const shown = await picture();
    assert.ok(differs(shown, 1) > 300, `skill ${key} shows`);
    assert.equal(differs(shown, -1), 0);
  }
  await viewer.set({ hour: 23 });
  const lit = (await picture()).mean()[1];
  await viewer.set({ layers: { effects: false } });
  assert.ok((await picture()).mean()[1] < lit - 5, 'it lights the night');
  await viewer.set({ hour: 12, blend: 'normal', layers: { effects: true } });
  assert.ok((await picture()).count(is([0, 0, 0])) > 1000);
});

test("the user's monsters, NPCs and items are drawn, and named under the pointer", async (t) => {
  const [monster, npc, item] = [
    [255, 0, 200],
    [0, 250, 250],
    [250, 120, 0],
  ];
  const files = {
    ...meadow(),
    'Envir/MonGen.txt': 'meadow 22 20 Deer 0 1 1',
    'Envir/Merchant.txt': 'script meadow 18 21 Smith_Harl 0 7 0',
    'Data/Monster/005.Lib': everyFrame(40, 30, monster),
    'Data/NPC/07.Lib': library([image(40, 30, npc), image(40, 30, [0, 0, 0])]),
    'Data/DNItems.Lib': library([image(30, 20, (x, y) => (x + y > 0 ? item : [1, 2, 3]), [0, 0], 0)]),
  };
  const { viewer, page, picture, server } = await visit(t, backend, files, { size: [480, 320] });
  const plain = await picture();
  const isText = (shown) => shown.count((colour, x, y) => distance(colour, plain.at(x, y)) > 60);
  for (const colour of [monster, npc, item]) {
    let found;
    plain.each((other, x, y) => {
      if (is(colour)(other)) found = [x, y];
    });
    await page.mouse.move(found[0] - 5, found[1] - 5);
    assert.ok(isText(await picture()) > 40, `a name over ${colour}`);
  }
  await viewer.set({ layers: { names: false } });
  assert.equal(isText(await picture()), 0);
  await viewer.set({ time: 0.45 });
  assert.equal((await picture()).count(is(npc)), 0, 'the NPC has gone on to its next frame');
  assert.ok(
    server.requestsFor(/builtin.*CArmour/).length > 0 &&
      server.requestsFor(/builtin.*(Monster|NPC|Items)/).length === 0,
  );
});
