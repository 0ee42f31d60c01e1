import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { test } from 'node:test';
import {
  BACKENDS,
  describeBackends,
  NEEDS_SAMPLES,
  openViewer,
  Picture,
  sample,
  temporaryFolder,
} from './support/index.js';
import { BARE, map } from './support/mir-files.js';

const [backend] = BACKENDS;
const isBlack = (colour) => Math.max(...colour) < 8;

describeBackends('Mir samples', (backend) => {
  test('each reference picture matches, in at most 8 draws', NEEDS_SAMPLES, async (t) => {
    const data = sample('mir/crystal');
    const { viewer, page, picture, measure } = await openViewer(t, { backend, data, map: '0110', settings: BARE });
    for (const file of readdirSync(sample('mir/reference'))) {
      const [, map, ...numbers] = /^(.+)_(\d+)_(\d+)_(\d+)x(\d+)\.png$/.exec(file);
      const [left, top, width, height] = numbers.map(Number);
      await page.setViewportSize({ width, height });
      await viewer.open({ map, view: { center: [left + width / 2, top + height / 2], zoom: 1 } });
      const agreement = (await picture()).agreement(Picture.read(sample(`mir/reference/${file}`)), 2);
      t.diagnostic(`${file}: ${(100 * agreement).toFixed(3)}%`);
      assert.ok(agreement >= 0.995, `${file}: ${agreement}`);
      assert.ok((await viewer.stats()).draws <= 8);
    }
    assert.equal((await measure(() => page.waitForTimeout(300))).draws, 0, 'a still picture draws nothing');
  });
});

test('probe agrees with every sample map', NEEDS_SAMPLES, async (t) => {
  const { maps } = JSON.parse(readFileSync(sample('mir/expected.json')));
  const folders = [...new Set(Object.keys(maps).map(dirname))];
  const data = folders.map((folder) => sample(`mir/${folder}`));
  const { viewer, server, evaluate } = await openViewer(t, { backend, data, size: [64, 64], settings: BARE });
  for (const [path, { width, cells }] of Object.entries(maps)) {
    await viewer.open({ data: server.roots[folders.indexOf(dirname(path))], map: basename(path).slice(0, -4) });
    const spots = await evaluate((cells) => Promise.all(cells.map(({ x, y }) => window.viewer.probe(x, y))), cells);
    assert.deepEqual(
      spots,
      cells.map(({ x, y, ...cell }) => cell),
      path,
    );
    assert.equal(await viewer.probe(width, 0), null);
  }
});

test('a map with little art opens on some, and names what it lacks', NEEDS_SAMPLES, async (t) => {
  const { viewer, picture } = await openViewer(t, { backend, data: sample('mir/crystal'), map: '11', settings: BARE });
  assert.ok((await picture()).share(isBlack) < 0.2);
  await viewer.look({ center: [12000, 8000], zoom: 0.01 });
  await viewer.settled();
  const errors = (await viewer.problems()).filter(({ severity }) => severity === 'error');
  assert.ok(errors.some(({ file }) => file === 'Data/Map/WemadeMir2/Objects5.Lib'));
  assert.ok(errors.every(({ code }) => code === 'missing-library'));
});

test("an original client's .wil draws what its .Lib does", NEEDS_SAMPLES, async (t) => {
  const copy = (path) => readFileSync(sample(`mir/${path}`));
  const tiles = { 'Map/tiles.map': map(30, 30, (x, y) => ({ middle: 30 * y + x })) };
  const data = [
    temporaryFolder(t, {
      ...tiles,
      'Data/Map/WemadeMir2/Smtiles.Lib': copy('crystal/Data/Map/WemadeMir2/Smtiles.Lib'),
    }),
    temporaryFolder(t, {
      ...tiles,
      'DATA/SmTiles.wil': copy('libraries/wil8/SmTiles.wil'),
      'DATA/SmTiles.WIX': copy('libraries/wil8/SmTiles.WIX'),
    }),
  ];
  const view = { center: [720, 480], zoom: 1 };
  const { viewer, server, picture } = await openViewer(t, {
    backend,
    data,
    size: [1440, 960],
    settings: BARE,
    settle: false,
  });
  await viewer.open({ data: server.roots[0], view });
  const crystal = await picture();
  await viewer.open({ data: server.roots[1], view });
  const original = await picture();
  // The .Lib holds only some of the images.
  const shared = crystal.count((colour) => !isBlack(colour));
  assert.ok(shared > 5000);
  assert.equal(
    crystal.count((colour, x, y) => !isBlack(colour) && `${colour}` === `${original.at(x, y)}`),
    shared,
  );
  assert.deepEqual(await viewer.problems(), []);
});

test("a server's folder gives titles and a schematic, and no errors", NEEDS_SAMPLES, async (t) => {
  const { viewer, picture } = await openViewer(t, {
    backend,
    data: sample('mir/envir'),
    map: 'h003',
    view: { zoom: 0.06 },
  });
  assert.match((await viewer.map()).title, /^幻境/);
  const shown = await picture();
  assert.ok(shown.share(([red]) => red > 180) > 0.1 && shown.share(([red, , blue]) => red < 60 && blue > 50) > 0.1);
  assert.deepEqual(
    (await viewer.problems()).filter(({ code }) => code !== 'missing-library'),
    [],
  );
  assert.ok((await viewer.problems()).every(({ severity }) => severity === 'warning'));
});
