import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertColour, is } from './support/colours.js';
import { BACKENDS, gate, openViewer, temporaryFolder } from './support/index.js';
import { ART, BARE, GROUND, image, library, map, meadow, viewOf } from './support/mir-files.js';

const [backend] = BACKENDS;
const SCREEN = [1280, 720];
const SIDE = 1000;
const [TILES, OBJECTS] = [3000, 2000];

/** Quarters of four colours, from 112 MB of libraries whose neighbouring cells use images far apart. */
function largeWorld() {
  const quarters = [
    [200, 0, 0],
    [0, 200, 0],
    [0, 0, 200],
    [200, 200, 0],
  ];
  const quarterOf = (x, y) => Number(x >= SIDE / 2) + 2 * Number(y >= SIDE / 2);
  const stored = (width, height, count) => {
    const images = quarters.map((colour) => image(width, height, colour, [0, 0], 0));
    return library(Array.from({ length: count }, (_, nth) => images[Math.floor((4 * nth) / count)]));
  };
  const pick = (x, y, count) => (((x >> 1) * 37 + (y >> 1) * 101) % (count / 4)) + (quarterOf(x, y) * count) / 4;
  const files = {
    'Map/large.map': map(SIDE, SIDE, (x, y) => ({
      back: pick(x, y, TILES),
      front: (x + 3 * y) % 11 ? -1 : pick(x, y, OBJECTS),
    })),
    [`${ART}/Tiles.Lib`]: stored(96, 64, TILES),
    [`${ART}/Objects.Lib`]: stored(48, 100, OBJECTS),
  };
  return { files, colourAt: (x, y) => quarters[quarterOf(x, y)] };
}

test('a large map costs what is on screen, and bounded memory from any distance', async (t) => {
  const { files, colourAt } = largeWorld();
  const libraryBytes = files[`${ART}/Tiles.Lib`].length + files[`${ART}/Objects.Lib`].length;
  assert.ok(libraryBytes > 100e6);
  const data = temporaryFolder(t, files);
  const { viewer, server, picture, meter, evaluate } = await openViewer(t, { backend, data, size: SCREEN });
  const fetched = (pattern) => server.requestsFor(pattern).reduce((bytes, request) => bytes + request.bytes, 0);
  t.diagnostic(
    `first screen: ${fetched(/roots.*\.Lib$/)} of ${libraryBytes} library bytes, ${fetched(/\.map$/)} of the map`,
  );
  assert.ok(fetched(/roots.*\.Lib$/) <= libraryBytes / 10);
  assert.ok(fetched(/\.map$/) <= files['Map/large.map'].length / 10);

  let mostBytes = 0;
  const tour = [
    [100, 100, 1],
    [900, 150, 0.5],

    [150, 850, 0.36],
    [250, 250, 0.18],
    [750, 250, 0.09],
  ];
  for (const [x, y, zoom] of tour) {
    await viewer.look(viewOf(x, y, zoom));
    assertColour((await picture()).at(640, 400), colourAt(x, y), 1, `cell ${x}, ${y} at zoom ${zoom}`);
    mostBytes = Math.max(mostBytes, (await meter()).gpuBytes);
  }
  await viewer.look(viewOf(500, 500, 0.022));
  const whole = await picture();
  for (const [x, y] of [
    [5, 5],
    [994, 5],
    [5, 994],
    [994, 994],
    [490, 490],
    [510, 510],
  ])
    assertColour(whole.at(640 + (x - 500) * 48 * 0.022, 360 + (y - 500) * 32 * 0.022), colourAt(x, y));

  mostBytes = Math.max(mostBytes, (await meter()).gpuBytes);
  t.diagnostic(`most GPU memory: ${mostBytes} bytes`);
  assert.ok(mostBytes < 40e6);

  const mapBytes = fetched(/\.map$/);
  const corners = await evaluate(async () => {
    const { data, width, height } = await window.viewer.overviewImage();
    return [0, width - 1, width * (height - 1)].map((at) => [...data.subarray(4 * at, 4 * at + 3)]);
  });
  assert.deepEqual(corners, [colourAt(0, 0), colourAt(999, 0), colourAt(0, 999)]);
  assert.ok(fetched(/\.map$/) - mapBytes < 16e6, 'the overview reads a sample of the columns');
  await viewer.travel(0.25, 0.75);
  assert.deepEqual((await viewer.view()).center, [12000, 24000]);
  assert.deepEqual((({ x, y }) => [x, y])((await viewer.overview()).camera), [0.25, 0.75]);
});

const openWide = (t, options) =>
  openViewer(t, {
    backend,
    data: temporaryFolder(t, meadow({}, [], [600, 40])),
    view: viewOf(20, 20),
    settings: BARE,
    ...options,
  });

test('regions stay cached for a return, and the oldest leave', async (t) => {
  const { viewer, server } = await openWide(t);
  const requestsOn = async (x) => {
    const before = server.requests.length;
    await viewer.look(viewOf(x, 20));
    await viewer.settled();
    return server.requests.length - before;
  };
  assert.ok((await requestsOn(100)) > 0);
  assert.equal(await requestsOn(20), 0);
  assert.ok((await viewer.stats()).cacheHits > 0);
  for (let x = 140; x < 600; x += 40) await requestsOn(x);
  assert.equal((await viewer.stats()).tiles.cached, 16);
  assert.ok((await requestsOn(20)) > 0);
});

test('requests that the camera has left behind are aborted', async (t) => {
  const { viewer, server, page } = await openWide(t);
  const before = server.requests.length;
  server.faults.push({ match: '.map', delay: new Promise(() => {}) });
  await viewer.look(viewOf(300, 20));
  while (server.requests.length === before) await page.waitForTimeout(20);
  await viewer.look(viewOf(20, 20));
  await viewer.settled();
  while (!server.requests.slice(before).every(({ aborted }) => aborted)) await page.waitForTimeout(20);
  assert.deepEqual(await viewer.problems(), []);
});

test('a host that ignores Range sends each file once', async (t) => {
  const { viewer, server, picture } = await openWide(t, { faults: [{ match: /\.(map|Lib)$/, ignoreRange: true }] });
  await viewer.look(viewOf(300, 20));
  assert.equal((await picture()).share(is(GROUND)), 1);
  assert.deepEqual([server.requestsFor('.map').length, server.requestsFor('Tiles.Lib').length], [1, 1]);
});

test('dragging pans, the wheel zooms about the pointer, and the old level stays until the new has come', async (t) => {
  const data = temporaryFolder(t, meadow({}, [image(48, 40, GROUND)], [100, 100]));
  const { viewer, page, picture, server, evaluate } = await openViewer(t, {
    backend,
    data,
    view: viewOf(50, 50),
    settings: BARE,
  });
  await page.mouse.move(200, 100);
  await page.mouse.down();
  await page.mouse.move(152, 132, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(await viewer.view(), viewOf(51, 49));
  await page.mouse.move(40, 40);
  const { position } = await viewer.pick(40, 40);
  await page.mouse.wheel(0, -400);
  await page.waitForFunction(() => window.viewer.view().zoom === 2);
  assert.deepEqual((await viewer.pick(40, 40)).position, position);

  await viewer.look(viewOf(50, 50, 0.5));
  await viewer.settled();
  const held = gate();
  server.faults.push({ match: '.map', delay: held.opened });
  await viewer.look({ zoom: 0.3 });
  const middle = await evaluate(async () => {
    const pen = new OffscreenCanvas(320, 240).getContext('2d');
    pen.drawImage(await createImageBitmap(await window.viewer.capture()), 0, 0);
    return [...pen.getImageData(160, 120, 1, 1).data.subarray(0, 3)];
  });
  assertColour(middle, GROUND);
  held.open();
  assert.equal((await picture()).crop(4, 4, 312, 232).share(is(GROUND)), 1);
});

test('the level of detail picks the level', async (t) => {
  const stripes = image(96, 64, (x) => (x & 2 ? [255, 255, 255] : [0, 0, 0]));
  const data = temporaryFolder(t, { ...meadow(), [`${ART}/Tiles.Lib`]: library([stripes]) });
  const { viewer, picture, server } = await openViewer(t, { backend, data, view: viewOf(20, 20, 0.5), settings: BARE });
  assert.equal((await picture()).share(is([128, 128, 128])), 0);
  await viewer.look({ zoom: 0.4 });
  await viewer.settled();
  const before = server.requestsFor('.Lib').length;
  await viewer.set({ lod: 'low' });
  assert.equal((await picture()).share(is([128, 128, 128])), 1);
  assert.equal(server.requestsFor('.Lib').length, before, 'a coarser level reads no image again');
  await viewer.set({ lod: 'high' });
  assert.ok((await picture()).share(is([128, 128, 128])) < 0.5);
});
