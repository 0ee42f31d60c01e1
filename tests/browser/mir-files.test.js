import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertColour, is, times } from './support/colours.js';
import { BACKENDS, openViewer, temporaryFolder } from './support/index.js';
import { ART, BARE, GROUND, image, library, map, meadow, viewFrom, viewOf } from './support/mir-files.js';

const [backend] = BACKENDS;
const SIZE = [320, 240];
const RED = [200, 30, 10];
const open = (t, files, options) =>
  openViewer(t, { backend, data: temporaryFolder(t, files), view: viewFrom(0, 0, SIZE), settings: BARE, ...options });
const problemsOf = async (viewer) =>
  (await viewer.problems()).map(({ severity, code, file }) => `${severity} ${code} ${file}`).sort();

test('missing, broken and unsupported files are named, and the rest is drawn', async (t) => {
  const fronts = [
    [2, 0],
    [2, 1],
    [2, 9],
    [3, 0],
    [4, 0],
    [5, 0],
  ];
  const cells = Object.fromEntries(fronts.map(([frontLibrary, front], x) => [`${x},2`, { frontLibrary, front }]));
  const { viewer, picture } = await open(
    t,
    {
      ...meadow(cells, [image(48, 40, RED), image(48, 40, RED).fill(7, 30)]),
      [`${ART}/Objects3.Lib`]: '<html>Not found</html>',
      'Data/Objects4.wil': Buffer.alloc(2000),
      'Data/Objects9.pak': 'x',
      'Server.MirDB': 'x',
      'Map/short.map': map(9, 9, () => ({})).subarray(0, 500),
    },
    { map: 'meadow' },
  );
  const shown = await picture();
  assert.deepEqual([shown.count(is(RED)), shown.count(is(GROUND))], [48 * 40, 320 * 240 - 48 * 40]);
  assert.deepEqual(await problemsOf(viewer), [
    'error missing-file Data/Objects4.wix',
    `error missing-library ${ART}/Objects2.Lib`,
    `error unreadable-file ${ART}/Objects.Lib`,
    `error unreadable-file ${ART}/Objects3.Lib`,
    `warning image-out-of-range ${ART}/Objects.Lib`,
    'warning unsupported-file Data/Objects9.pak',
    'warning unsupported-file Server.MirDB',
  ]);
  await viewer.set({ overlays: { missing: true } });
  const marked = await picture();
  assert.deepEqual(
    [0, 1, 2, 3, 4, 5, 6].map((x) => marked.at(48 * x + 9, 80)[2] > 180),
    [false, true, true, true, true, true, false],
  );
  await assert.rejects(viewer.open({ map: 'short' }), /Map\/short\.map: .*cut short/);
});

const FEATURES = { '1,1': { blocked: true }, '3,1': { door: 1 }, '5,1': { light: 2 } };
const atFeatures = (shown, scale = 1) => [1, 3, 5, 2].map((x) => shown.at((48 * x + 24) * scale, 48 * scale));

test('a map with no libraries is a schematic of walls, doors and lights, at any zoom', async (t) => {
  const { viewer, picture } = await open(t, { 'Map/meadow.map': meadow(FEATURES)['Map/meadow.map'] });
  const colours = atFeatures(await picture());
  assert.equal(new Set([...colours, [0, 0, 0]].map(String)).size, 5);
  await viewer.look({ center: [640, 480], zoom: 0.25 });
  assert.deepEqual(atFeatures(await picture(), 0.25), colours);
  assert.deepEqual(await problemsOf(viewer), [`warning missing-library ${ART}/Tiles.Lib`]);
});

test('each overlay marks its own cells, at any zoom', async (t) => {
  const { viewer, picture } = await open(t, meadow(FEATURES));
  for (const zoom of [1, 0.25]) {
    await viewer.look({ center: [160 / zoom, 120 / zoom], zoom });
    for (const [nth, overlay] of ['blocked', 'doors', 'lights'].entries()) {
      await viewer.set({ overlays: { blocked: false, doors: false, lights: false, [overlay]: true } });
      assert.deepEqual(
        atFeatures(await picture(), zoom).map(is(GROUND)),
        [0, 1, 2, 3].map((other) => other !== nth),
      );
    }
  }
  await viewer.set({ overlays: { lights: false, grid: true } });
  assert.equal(
    (await picture()).share((colour, x, y) => is(GROUND)(colour) === (x % 12 > 0 && y % 8 > 0)),
    1,
  );
});

const GBK_CAVE = Buffer.from([0xc9, 0xbd, 0xb6, 0xb4]);
const serverFolder = (mapInfo) => ({
  ...meadow(),
  'Map/Cave.MAP': map(20, 20, () => ({ back: 0 })),
  'envir/MAPINFO.txt': mapInfo,
});

test('a portal leads to a map with its own title and darkness, by click or on foot', async (t) => {
  const mapInfo = Buffer.concat([
    Buffer.from('\r\n[MEADOW\tMeadow] DAY\r\n\r\n[d1|cave '),
    GBK_CAVE,
    Buffer.from(']Dark\r\nmeadow 22,20\t->\tD1 5 6\r\nmeadow 18 20 -> nowhere 1 1\r\nloadmapinfo More.txt'),
  ]);
  const files = { ...serverFolder(mapInfo), 'envir/MapInfo/more.TXT': 'd1 5 7 -> meadow 10 10' };
  const { viewer, page, picture } = await open(t, files, {
    map: 'meadow',
    view: viewOf(20, 20),
    settings: { hour: 23 },
  });
  const arrival = (name) =>
    page.waitForFunction((name) => window.viewer.map().name === name, name, { timeout: 30_000 });
  const shown = await picture();
  assert.deepEqual([shown.at(2, 2), is(GROUND)(shown.at(256, 120))], [GROUND, false]);
  await page.mouse.click(64, 120);
  assert.deepEqual(await problemsOf(viewer), ['warning missing-map envir/MAPINFO.txt']);
  await viewer.set({ hour: 12 });
  await page.mouse.click(256, 120);
  await arrival('Cave');
  assert.deepEqual([(await viewer.map()).title, await viewer.view()], ['山洞', viewOf(5, 6)]);
  assert.ok((await picture()).at(2, 238)[2] < GROUND[2] / 2);
  await page.keyboard.press('s');
  await arrival('meadow');
  assert.deepEqual(await viewer.view(), viewOf(10, 10));
});

test('a byte-order mark or the setting decides the encoding', async (t) => {
  const text = '[meadow 比奇省]';
  const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
  const data = [`\uFEFF${text}`, utf16, Buffer.from(utf16).swap16(), text].map((bytes) =>
    temporaryFolder(t, serverFolder(bytes)),
  );
  const { viewer, server } = await openViewer(t, { backend, data, settings: BARE, size: [64, 64] });
  for (const root of server.roots.slice(0, 3)) {
    await viewer.open({ data: root, map: 'meadow' });
    assert.deepEqual([(await viewer.map()).title, await viewer.problems()], ['比奇省', []]);
  }
  await viewer.open({ data: server.roots[3], map: 'meadow' });
  const [problem] = await viewer.problems();
  assert.deepEqual([problem.file, /encoding/.test(problem.fix)], ['envir/MAPINFO.txt', true]);
  await viewer.set({ encoding: 'utf-8' });
  await viewer.settled();
  assert.deepEqual([(await viewer.map()).title, await viewer.problems()], ['比奇省', []]);
});

test('spawn areas and NPCs are marked on request', async (t) => {
  const files = { ...meadow(), 'MonGen.txt': 'meadow 2 2 Deer 1 5 1', 'Merchant.txt': 'a meadow 5 5 Smith 0 0 0' };
  const { viewer, picture } = await open(t, files);
  assert.equal((await picture()).distinctColours(), 1);
  await viewer.set({ overlays: { spawns: true, npcs: true } });
  const shown = await picture();
  assert.deepEqual(
    [
      [48, 80],
      [192, 80],
      [120, 32],
      [264, 176],
      [47, 80],
      [120, 60],
    ].map((at) => is(GROUND)(shown.at(...at))),
    [false, false, false, false, true, true],
  );
});

test("an original client's player is drawn from Hum", async (t) => {
  const files = { ...meadow(), 'Data/Hum.Lib': library(Object.assign([], { 32: image(48, 32, RED, [0, 40]) })) };
  const { viewer, picture } = await open(t, files, { view: viewOf(20, 20), settings: { crowd: 0 } });
  assertColour((await picture()).at(160, 165), RED);
  await viewer.set({ darkness: 1, layers: { actors: false } });
  assertColour((await picture()).at(160, 165), times(RED, 0));
});
