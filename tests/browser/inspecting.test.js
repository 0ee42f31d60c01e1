import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { violations } from './support/accessibility.js';
import { assertColour, is } from './support/colours.js';
import {
  BACKENDS,
  DEMO,
  describeBackends,
  NEEDS_SAMPLES,
  openPage,
  openViewer,
  sample,
  startServer,
  temporaryFolder,
} from './support/index.js';
import { ART, BARE, GROUND, image, library, meadow, viewOf } from './support/mir-files.js';
import { above, COLOURS, lens, middleOf, TEXTURES, texture, UNLIT, world } from './support/terrain.js';
import { CHUNK, TILE, terrainMap } from './support/terrain-files.js';

const [backend] = BACKENDS;
const SIZE = [920, 480];
const MIDDLE = SIZE.map((pixels) => pixels / 2);
const SPOT = is([255, 215, 110]);
const MARKER = is([255, 105, 200]);
const RED = [200, 30, 10];

/** The demo's tables give this name an id, a title and areas. */
const tables = () =>
  Object.fromEntries(
    ['Map', 'AreaTable'].map((name) => `DBFilesClient/${name}.dbc`).map((it) => [it, readFileSync(join(DEMO, it))]),
  );
const rowsOf = (table) => {
  const [rows, columns] = [4, 8].map((at) => table.readUInt32LE(at));
  const strings = table.subarray(20 + rows * columns * 4);
  return Array.from({ length: rows }, (_, row) => {
    const number = (column) => table.readUInt32LE(20 + (row * columns + column) * 4);
    return { number, text: (column) => strings.toString('utf8', number(column), strings.indexOf(0, number(column))) };
  });
};
const mapId = () => rowsOf(tables()['DBFilesClient/Map.dbc'])[0].number(0);
const someArea = () => rowsOf(tables()['DBFilesClient/AreaTable.dbc']).at(-1);

function island() {
  const layers = [
    { texture: texture('green') },
    { texture: texture('red'), alpha: () => 51 },
    { texture: texture('gone'), alpha: () => 102 },
  ];
  const special = { layers, shadow: (x) => x >= 16, area: someArea().number(0), liquid: { type: 2, level: 15 } };
  const chunk = ({ column, row }) => (column === 3 && row === 5 ? special : { layers: layers.slice(0, 1) });
  return { ...TEXTURES, ...tables(), ...terrainMap({ name: 'island', height: () => 12, chunk }) };
}

const speckled = (nth) => image(40, 30, (x, y) => (x + y === 0 ? [nth, 7, 9] : [x * 6, y * 8, (x * y * 37) % 256]));
const village = () =>
  meadow(
    {
      '21,20': { front: 1, blocked: true, door: 3, light: 5, animation: 0x82 },
      '22,20': { front: 0, frontLibrary: 3 },
    },
    [undefined, image(48, 40, RED), image(48, 40, RED)],
  );

async function open(t, files, { map, view, settings, ...options }) {
  const server = await startServer(t, { data: typeof files === 'string' ? files : temporaryFolder(t, files) });
  const address = `${server.url}?data=roots/0/${map ? `&map=${map}` : ''}#v=1&time=0`;
  const tab = await openPage(t, address, { backend, size: SIZE, ...options });
  if (settings) await tab.viewer.set(settings);
  if (view) await tab.viewer.look(view);
  const { page } = tab;
  return {
    ...tab,
    server,
    /** Waits until the element holds this text. */
    shows: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    texel: (selector, x, y, nth = 0) =>
      page
        .locator(selector)
        .nth(nth)
        .evaluate((canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data].slice(0, 3), [x, y]),
    async jump(line) {
      await page.getByLabel('Go to coordinates').fill(line);
      await page.keyboard.press('Enter');
    },
  };
}

test('a click on the terrain tells all about the spot, and its line leads back', async (t) => {
  const place = [...middleOf(3, 5), 12];
  const permissions = ['clipboard-read', 'clipboard-write'];
  const tab = await open(t, { ...island(), ...village() }, { view: above(place, 100), settings: UNLIT, permissions });
  const { page, viewer, picture, shows, texel, jump, evaluate, requested } = tab;
  assert.ok(!requested.some((path) => /tools|scripts\/inspect\//.test(path)), 'nothing of it loads before its use');

  await page.mouse.click(...MIDDLE);
  await shows('#spot h2', someArea().text(11));
  const facts = await page.locator('#spot dd').allTextContents();
  assert.deepEqual(facts, [
    '12.00 yards',
    '32, 32 (island_32_32.adt)',
    '3, 5',
    `${someArea().text(11)} (${someArea().number(0)})`,
    'ocean (type 2) at 15.00, 3.0 deep',
    'in shadow',
  ]);
  const layers = await page.locator('#spot li').allTextContents();
  assert.deepEqual(layers, ['green.blptileset/40%base', 'red.blptileset/20%red', 'gone.blptileset/missing40%green']);
  assertColour(await texel('#spot li canvas', 9, 9, 0), COLOURS.green);
  assertColour(await texel('#spot li canvas', 9, 9, 1), COLOURS.red);
  assert.deepEqual(await texel('#spot figure canvas', 9, 9), [51, 102, 0]);
  assert.deepEqual(
    [await texel('#spot figure canvas', 15, 9, 1), await texel('#spot figure canvas', 16, 9, 1)],
    [
      [255, 255, 255],
      [0, 0, 0],
    ],
  );
  const marked = await picture();
  assert.ok(SPOT(marked.at(MIDDLE[0] + 8, MIDDLE[1])), 'a ring marks the spot');
  assert.ok(
    marked.crop(MIDDLE[0] + (CHUNK / 200) * SIZE[1] - 3, MIDDLE[1] - 40, 6, 80).count(SPOT) > 10,
    'and dots its chunk',
  );
  assert.deepEqual(await violations({ evaluate }), []);

  await page.getByRole('button', { name: 'Copy' }).click();
  await shows('#spot-copy', 'Copied');
  const line = await evaluate(() => navigator.clipboard.readText());
  assert.equal(line, `.go xyz -183.33 -116.67 12.00 ${mapId()}`);

  await jump('@move 21 20');
  await shows('#jump-note', 'is for a Mir map');
  await jump('@move MEADOW 21 20');
  await shows('#spot h2', 'Cell 21, 20');
  assert.deepEqual(await viewer.view(), viewOf(21, 20));
  await jump('.go xyz 1 2 3 4321');
  await shows('#jump-note', 'has no map 4321');
  await jump(line);
  await shows('#spot code', line);
  await viewer.settled();
  assert.deepEqual((await viewer.view()).target, [-183.33, -116.67, 12]);
  assert.match(page.url(), /map=island/);
  await jump('9000, 9000');
  await shows('#spot', 'no readable tile');
});

test('a click on a Mir map tells about the cell, and moves the player only if asked to', async (t) => {
  const { page, viewer, shows, texel, evaluate } = await open(t, village(), { view: viewOf(20, 20) });
  await viewer.settled();
  await page.keyboard.press('Enter');
  await shows('#spot h2', 'Cell 20, 20');
  await page.getByLabel('A click also moves the player').uncheck();

  await page.mouse.click(MIDDLE[0] + 48, MIDDLE[1]);
  await shows('#spot h2', 'Cell 21, 20');
  assert.equal(await page.textContent('#spot-subtitle'), 'blocked, door 3, light 5');
  assert.equal(await page.textContent('#spot-command'), '@move 21 20');
  assert.deepEqual(await page.locator('#spot li').allTextContents(), [
    'ground, library 0Tiles.Lib #096 × 64, the back of cell 20, 20',
    'back, library 0Tiles.Lib #096 × 64, not drawn',
    'front, library 2Objects.Lib #148 × 40, 2 frames, additive',
  ]);
  assert.deepEqual([await texel('#spot li canvas', 9, 9, 0), await texel('#spot li canvas', 9, 9, 2)], [GROUND, RED]);
  assert.deepEqual(await violations({ evaluate }), []);

  await page.mouse.click(MIDDLE[0] + 96, MIDDLE[1]);
  await shows('#spot li', 'Objects2.Lib is missing');
  assert.deepEqual(await viewer.view(), viewOf(20, 20));
  await page.getByLabel('A click also moves the player').check();
  await page.mouse.click(MIDDLE[0] - 48, MIDDLE[1]);
  await shows('#spot h2', 'Cell 19, 20');
  await page.waitForFunction((x) => window.viewer.view().center[0] === x, viewOf(19, 20).center[0]);
  await page.keyboard.press('Escape');
  await page.locator('#spot').waitFor({ state: 'hidden' });
});

test('a CSV, picked or dropped, shows as markers in both games, and its bad lines are named', async (t) => {
  const view = above([100, 100, 12], 100);
  const tab = await open(t, { ...island(), ...village() }, { view, settings: UNLIT });
  const { page, viewer, picture, shows, evaluate } = tab;
  const markup = '<img src=x onerror=alert(1)> 狼';
  const lines = [
    'Spawns',
    'Label;Map;X;Y;Z',
    `${markup};${mapId()};-90,5;-110;12`,
    ';;;;',
    'Hen;meadow;21;22;',
    'Bad;island;a;1;1',
  ];
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('CSV markers').click()]);
  const buffer = Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le');
  await chooser.setFiles({ name: 'spawns.csv', mimeType: 'text/csv', buffer });
  await shows('#markers-note', 'spawns.csv: 1 marker on this map. 1 line left out.');
  assert.equal(await page.textContent('#markers-faults'), 'Line 6x “a” is not a number');
  assert.equal(await page.textContent('#markers-list span'), markup);
  const [x, y] = lens(view, SIZE).pixelOf(110, 90.5, 12).map(Math.round);
  const shown = await picture();
  assert.ok(MARKER(shown.at(x, y)));
  assert.ok(shown.crop(x - 60, y - 22, 120, 15).count(([red]) => red > 180) > 50, 'its label stands above it');
  assert.deepEqual(await violations({ evaluate }), []);

  await page.getByRole('button', { name: '1 on meadow' }).click();
  await page.getByRole('button', { name: 'Hen' }).click();
  await shows('#spot h2', 'Cell 21, 22');
  assert.ok(MARKER((await picture()).at(...MIDDLE)));

  const drop = (name, text) =>
    evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.querySelector('#view').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      [name, text],
    );
  const many = Array.from(
    { length: 20_000 },
    (_, nth) => `meadow,${nth % 40},${Math.floor(nth / 40) % 40},0,Mob ${nth}`,
  );
  const { draws } = await viewer.stats();
  await drop('MANY.CSV', many.join('\n'));
  await shows('#markers-note', '20,000 markers on this map');
  assert.ok(MARKER((await picture()).at(MIDDLE[0], MIDDLE[1] + 32 * 7)));
  assert.equal((await viewer.stats()).draws, draws, 'all the markers are one draw');
  await page.getByLabel('Find a marker').fill('mob 19999');
  assert.deepEqual(await page.locator('#markers-list button').allTextContents(), ['Mob 1999939, 19']);

  await page.getByText('Remove markers').click();
  assert.equal((await picture()).count(MARKER), 0);
  await drop('notes.csv', 'hello');
  await shows('#notice', 'notes.csv gives no markers. No line has an x and a y.');
});

test('the browser pages through any library by ranges, by keyboard on a phone', async (t) => {
  const images = Array(3000);
  for (let nth = 0; nth < 200; nth++) images[nth * 15] = speckled(nth);
  images[15] = images[15].fill(7, 30);
  const files = { ...village(), 'Data/Odd Place/Pets.Lib': library(images), 'Data/Zoo.wil': Buffer.alloc(99) };
  const { page, server, shows, texel, evaluate } = await open(t, files, { size: [360, 640], settings: BARE });
  const press = async (name) => page.getByRole('button', { name, exact: true }).press('Enter');
  const chooser = page.getByLabel('Library', { exact: true });
  await press('Controls');
  await press('Mir libraries');
  await shows('#library-note', 'Images 1 to 2, of 3 slots');
  const listed = [`${ART}/Objects.Lib`, `${ART}/Tiles.Lib`, 'Data/Odd Place/Pets.Lib', 'Data/Zoo.wil'];
  assert.deepEqual(await chooser.locator('option').allTextContents(), listed);

  await chooser.selectOption(listed[2]);
  await shows('#library-note', 'Images 0 to 705, of 3000 slots');
  await shows('#library-images button', 'broken15');
  const requests = server.requestsFor('Pets.Lib');
  assert.ok(requests.every(({ status }) => status === 206));
  assert.ok(requests.reduce((sum, { bytes }) => sum + bytes, 0) < files[listed[2]].length / 3);
  await press('Next');
  await shows('#library-note', 'Images 720 to 1425');
  await press('735');
  await shows('#library-caption', 'Image 735: 40 × 30');
  assert.deepEqual(await texel('#library-picture canvas', 0, 0), [49, 7, 9]);
  assert.deepEqual(await violations({ evaluate }), []);
  assert.ok(await page.locator('#library').evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
  await press('Previous');
  await shows('#library-note', 'Images 0 to 705');

  await page.getByLabel('Empty slots').check();
  await shows('#library-note', 'Images 0 to 47');
  await page.getByLabel('From image').fill('2990');
  await page.keyboard.press('Enter');
  await shows('#library-note', 'Images 2990 to 2999');
  await chooser.selectOption(listed[3]);
  await shows('#library-note', 'Zoo.wix: is missing');
});

test("the user's own files are inspected and browsed", async (t) => {
  const { page, shows, texel, jump } = await open(t, meadow(), { settings: BARE });
  const { 'Map/meadow.map': cells, ...art } = village();
  await page.setInputFiles('#folder-input', temporaryFolder(t, { ...art, 'Map/mine.map': cells }));
  await shows('#map-title', 'mine');
  await jump('mine 21, 20');
  await shows('#spot li', 'Objects.Lib #1');
  assert.deepEqual(await texel('#spot li canvas', 9, 9, 2), RED);
  await page.setInputFiles('#files-input', { name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('mine,1,2') });
  await shows('#markers-note', '1 marker on this map');

  const buffer = library([speckled(0), speckled(1)]);
  await page.setInputFiles('#files-input', { name: 'Loose.Lib', mimeType: 'application/octet-stream', buffer });
  await page.waitForFunction(() => document.querySelector('#source-list').textContent.includes('Loose'));
  await page.getByRole('button', { name: 'Mir libraries' }).click();
  const option = await page.locator('#library-file option', { hasText: 'Loose.Lib' }).textContent();
  await page.selectOption('#library-file', option);
  await shows('#library-note', 'Images 0 to 1, of 2 slots');
});

describeBackends('goTo and mark', (backend) => {
  test('goTo arrives in sight of a point that was not loaded, and of a missing tile', async (t) => {
    const pit = [3 * TILE + 200, 200];
    const height = (east, south) => 900 + Math.min(80, Math.max(0, Math.hypot(east - pit[0], south - pit[1]) - 15) * 2);
    const tiles = [32, 35].map((x) => [x, 32]);
    const data = temporaryFolder(t, terrainMap({ tiles, height }));
    const { viewer, picture } = await openViewer(t, { backend, data, view: above([9, 9, 980], 50), settings: UNLIT });
    const [x, y] = world(...pit);
    await viewer.goTo(x, y);
    await viewer.mark([x, y]);
    assert.ok(SPOT((await picture()).at(168, 120)));
    const { position } = await viewer.pick(160, 120);
    assert.ok(Math.hypot(position[0] - x, position[1] - y, position[2] - 900) < 0.5, `the middle shows ${position}`);

    await viewer.goTo(x, y + TILE - 100);
    await viewer.settled();
    const { eye, target } = await viewer.view();
    assert.deepEqual(target.slice(0, 2), [x, y + TILE - 100]);
    assert.ok(eye[2] > 1000 && target[2] >= 900, 'the height comes from the neighbours');
    assert.equal(await viewer.inspect(...target), null);
    await assert.rejects(viewer.goTo(Number.NaN, 0), /must be numbers/);
    await assert.rejects(viewer.libraryImages({ library: 'x.lib', count: 0 }), /count must be/);
  });
});

test('real tables name the area and the map, and real libraries page', NEEDS_SAMPLES, async (t) => {
  const data = ['wow/gilneas', 'mir/libraries', 'mir/crystal'].map(sample);
  const { viewer, evaluate } = await openViewer(t, { backend, data, view: above([9000, 9000], 50) });
  const { command, areaNames, thumbnails } = await evaluate(async () => {
    const { command, areaNames, layers } = await window.viewer.inspect(1050, 1000);
    return { command, areaNames, thumbnails: layers.filter(({ picture }) => picture).length };
  });
  assert.match(command, /^\.go xyz 1050\.00 1000\.00 \S+ 761$/);
  assert.match(areaNames.join(), /Gilneas/);
  assert.ok(thumbnails > 0);

  const libraries = (await viewer.libraries()).filter((path) => /Tiles\.Lib$|^(?!Data)/.test(path));
  assert.equal(libraries.length, 8);
  for (const library of libraries) {
    const pictured = async (library) => {
      const { images } = await window.viewer.libraryImages({ library, count: 8, side: 32 });
      return images.length > 0 && images.every(({ picture }) => picture?.rgba.length > 0);
    };
    assert.ok(await evaluate(pictured, library), library);
  }
});
