import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { BACKENDS, gate, Picture } from './support/index.js';
import { above, assertColour, COLOURS, openTerrain, painted, UNLIT } from './support/terrain.js';
import { TILE, terrainMap, tilesBetween } from './support/terrain-files.js';

const [backend] = BACKENDS;
const MAP = terrainMap({
  tiles: tilesBetween([30, 30], [39, 34]),
  chunk: ({ tile }) => painted(tile[0] % 2 ? 'red' : 'green'),
});

/** Over a point given in tiles, such as 32.5 for the middle of tile 32. */
const over = (x, y = 32.5) => above([(x - 32) * TILE, (y - 32) * TILE], 20);
const names = (first, last) =>
  tilesBetween(first, last)
    .map((tile) => tile.join('_'))
    .sort();
const tileOf = ({ path }) => /\d+_\d+/.exec(path)[0];

async function openAt(t, view, options) {
  const tab = await openTerrain(t, MAP, { backend, view, settings: UNLIT, size: [64, 48], ...options });
  const requests = () => tab.server.requestsFor('.adt');
  return {
    ...tab,
    requests,
    /** The tiles that are fetched on going to a view. */
    async fetchedFor(view, settings) {
      const before = requests().length;
      await tab.shot(view, settings);
      return requests().slice(before).map(tileOf).sort();
    },
  };
}

async function until(holds, what) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 3000, `gave up waiting until ${what}`);
    await sleep(20);
  }
}

test('3×3 tiles are active, 16 more are cached, and the least recently used leave', async (t) => {
  const { viewer, requests, fetchedFor, server, picture } = await openAt(t, over(31.5));
  assert.deepEqual(requests().map(tileOf).sort(), names([30, 31], [32, 33]));
  assert.deepEqual((await viewer.stats()).tiles, { active: 9, cached: 0, loading: 0, failed: 0 });

  for (let x = 32; x <= 37; x++) assert.deepEqual(await fetchedFor(over(x + 0.5)), names([x + 1, 31], [x + 1, 33]));
  assert.deepEqual((await viewer.stats()).tiles, { active: 9, cached: 16, loading: 0, failed: 0 });

  const before = server.requests.length;
  await fetchedFor(over(32.5));
  assert.deepEqual(server.requests.slice(before), [], 'coming back fetches nothing');
  assertColour((await picture()).at(32, 24), COLOURS.green);
  assert.equal((await viewer.stats()).cacheHits, 9);

  const evicted = await fetchedFor(over(31.5));
  assert.deepEqual(
    evicted.map((name) => name.slice(0, 2)),
    ['30', '30'],
    'two of the three oldest had left',
  );
  assert.equal(server.requestsFor('red.blp').length, 1, 'tiles share a texture');

  await fetchedFor(over(32.5), { viewDistance: 1066 });
  assert.equal((await viewer.stats()).tiles.active, 25);
});

test('the nearest tiles are fetched first, and drawn before the rest arrive', async (t) => {
  const [first, rest] = [gate(), gate()];
  const faults = [
    { match: '_32_32.adt', delay: first.opened },
    { match: '.adt', delay: rest.opened },
  ];
  const { viewer, requests, page } = await openAt(t, over(32.9, 32.3), { faults, settle: false });
  await until(() => requests().length >= 3, 'three tiles are asked for');
  assert.deepEqual(requests().map(tileOf).sort(), ['32_31', '32_32', '33_32']);
  assert.equal((await viewer.stats()).tiles.loading, 9);

  first.open();
  await until(() => requests().length > 3, 'a fourth is asked for');
  assert.equal(tileOf(requests()[3]), '33_31');
  await until(
    async () => Picture.decode(await page.screenshot()).at(32, 24)[1] === COLOURS.green[1],
    'the first tile is drawn',
  );
  rest.open();
  await viewer.settled();
  assert.equal(requests().length, 9);
});

test('requests that the camera has left behind are aborted', async (t) => {
  const faults = [{ match: /_3[0-2]_\d+\.adt$/, delay: gate().opened }];
  const { viewer, requests, fetchedFor } = await openAt(t, over(31.5), { faults, settle: false });
  await until(() => requests().length >= 3, 'tiles are asked for');
  const abandoned = requests();
  assert.deepEqual(await fetchedFor(over(37.5)), names([36, 31], [38, 33]));
  await until(() => abandoned.every(({ aborted }) => aborted), 'the first requests are aborted');
  assert.deepEqual(await viewer.problems(), []);
});

test('wavering on a border asks for each tile once, even while they load', async (t) => {
  const held = gate();
  const { viewer, requests, evaluate } = await openAt(t, over(32.99), {
    faults: [{ match: /_34_\d+\.adt$/, delay: held.opened }],
  });
  const waver = async () => {
    for (const x of [33.01, 32.99, 33.01, 32.99, 33.01]) {
      await viewer.look(over(x));
      await evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    }
  };
  await waver();
  held.open();
  await viewer.settled();
  await waver();
  assert.deepEqual(requests().map(tileOf).sort(), names([31, 31], [34, 33]));
  assert.ok(requests().every(({ aborted }) => !aborted));
});

test('a long flight does not pile up GPU memory', async (t) => {
  const { shot, meter } = await openAt(t, over(31.5));
  const fly = async () => {
    for (const [x, y] of [
      [38.5, 31.5],
      [35.5, 33.5],
      [31.5, 31.5],
      [38.5, 33.5],
      [35.5, 31.5],
      [31.5, 33.5],
    ])
      await shot(over(x, y));
    return (await meter()).gpuBytes;
  };
  const afterOne = await fly();
  assert.ok((await fly()) <= afterOne);
});

test('loading goes on while the browser holds animation frames back', async (t) => {
  // The long timer that stands in for a frame never comes either.
  const initScript = () => {
    const plain = setTimeout;
    window.requestAnimationFrame = () => 1;
    window.setTimeout = (call, ms) => plain(call, ms < 1000 ? ms : 1e9);
  };
  const { viewer, meter } = await openAt(t, over(31.5), { initScript, settle: false });
  await until(async () => (await viewer.stats()).tiles.active === 9, 'the ring has loaded');
  assert.equal((await meter()).draws, 0);
});
