// The user's own files: through real file choosers, a real drop, the API and the real program.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  BACKENDS,
  DEMO,
  dropOn,
  NEEDS_SAMPLES,
  openPage,
  openViewer,
  realmviewServe,
  sample,
  startServer,
  temporaryFolder,
} from './support/index.js';

// Where the bytes come from makes no difference to drawing them, so one back end is enough.
const [backend] = BACKENDS;
const size = [660, 400];
const STILL = '#v=1&time=0&lod=low';
const SPOT = [-100, -100];
const VIEW = { eye: [-100, -90, 900], target: [-100, -100, 0], fov: 20 };
const PATCH = 'wow/odd/mpq/patch-Z.MPQ';
const TILE = 'World/Maps/isle/isle_32_32.adt';
const demoTile = () => readFileSync(join(DEMO, 'World/Maps/island/island_32_32.adt'));

/** The tile with every chunk lifted. */
function raised(tile, yards) {
  const BASE_HEIGHT = 8 + 0x70;
  const bytes = Buffer.from(tile);
  for (let at = 0; at < bytes.length; at += 8 + bytes.readUInt32LE(at + 4)) {
    if (bytes.toString('latin1', at, at + 4) !== 'KNCM') continue;
    bytes.writeFloatLE(bytes.readFloatLE(at + BASE_HEIGHT) + yards, at + BASE_HEIGHT);
  }
  return bytes;
}

async function visit(t, url) {
  const tab = await openPage(t, url, { backend, size });
  const { page, viewer } = tab;
  const finished = async () => {
    await page.waitForFunction(() => document.getElementById('sources-status').textContent === '');
  };
  const chooseAfter = async (button, paths) => {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: button }).click(),
    ]);
    await finished();
    await chooser.setFiles(paths);
    await finished();
  };
  return {
    ...tab,
    chooseAfter,
    async press(name) {
      await page.getByRole('button', { name }).click();
      await finished();
    },
    async drop(...files) {
      await dropOn(page, ...files);
      await finished();
    },
    stack: () => page.locator('#source-list span').allTextContents(),
    height: async () => (await viewer.probe(...SPOT)).height,
    async errorFiles() {
      await viewer.settled();
      return (await viewer.problems()).filter(({ severity }) => severity === 'error').map(({ file }) => file);
    },
  };
}

const visitSite = async (t, map) => visit(t, `${(await startServer(t)).url}?map=${map}${STILL}`);
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.02, `${actual} is not ${expected}`);

async function assertPatchIsWhole({ viewer, errorFiles }) {
  assert.equal((await viewer.map()).name, 'CustomMaps');
  const { maps } = JSON.parse(readFileSync(sample('wow/expected.json')));
  const { points } = maps.find((map) => JSON.stringify(map).includes('odd/edge-fix'));
  assert.ok(points.length > 0);
  for (const { x, y, height } of points) near((await viewer.probe(x, y)).height, height);
  assert.ok(await viewer.probe(-13950, 2877));
  // The archive comes without the stock textures.
  assert.deepEqual(
    (await errorFiles()).filter((file) => !file.endsWith('.blp')),
    [],
  );
}

describe('sources', { timeout: 900_000 }, () => {
  test('Gilneas is whole once its sand is added, and an MPQ opens, with no request made', NEEDS_SAMPLES, async (t) => {
    // With no map of the site's open, any request for data would be ours.
    const tab = await visitSite(t, 'none');
    assert.ok(!tab.requested.some((path) => /tools|local-files/.test(path)));
    const before = tab.requested.length;

    await tab.chooseAfter('Open folder', sample('wow/gilneas'));
    await tab.viewer.set({ time: 0, lod: 'low' });
    await tab.viewer.look({ eye: [1520, 1330, 130], target: [1150, 950, 20] });
    const view = await tab.viewer.view();
    assert.deepEqual(await tab.errorFiles(), ['tileset/darkshore/darkshoresand3.blp']);
    await tab.chooseAfter('Open folder', sample('wow/odd/gilneas-sand'));
    assert.deepEqual(await tab.stack(), ['gilneas-sand', 'gilneas']);
    assert.deepEqual(await tab.errorFiles(), []);
    assert.deepEqual(await tab.viewer.view(), view);

    await tab.chooseAfter('Open files', sample(PATCH));
    await tab.press('Remove gilneas-sand');
    assert.deepEqual(await tab.stack(), ['patch-Z.MPQ', 'gilneas']);
    await assertPatchIsWhole(tab);
    assert.deepEqual(
      tab.requested.slice(before).filter((path) => !/^\/(scripts|wasm|icon)/.test(path)),
      [],
    );
  });

  test('the program serves an MPQ over Gilneas and its sand', NEEDS_SAMPLES, async (t) => {
    const bases = ['--base', sample('wow/gilneas'), '--base', sample('wow/odd/gilneas-sand')];
    const tab = await visit(t, `${await realmviewServe(t, sample(PATCH), ...bases)}?map=custommaps${STILL}`);
    await assertPatchIsWhole(tab);
    await tab.viewer.open({ map: 'gilneas_bg_2', view: { eye: [1520, 1330, 130], target: [1150, 950, 20] } });
    assert.deepEqual(await tab.errorFiles(), []);
  });

  test('Back leads from the user’s own map to the site’s, and Forward returns', async (t) => {
    const tab = await visitSite(t, 'cave');
    const shows = (name) => tab.page.waitForFunction((name) => window.viewer.map().name === name, name);
    await tab.drop(temporaryFolder(t, { 'mine.map': readFileSync(join(DEMO, 'Map/cave.map')) }));
    await shows('mine');
    await tab.page.goBack();
    await shows('cave');
    await tab.page.goForward();
    await shows('mine');
  });

  test('Reload shows a saved tile and keeps the camera, dropped or chosen', async (t) => {
    const folder = temporaryFolder(t, { [`too/high/${TILE}`]: demoTile(), 'too/broken.zip': 'junk' });
    const save = (yards) => writeFileSync(join(folder, 'too/high', TILE), raised(demoTile(), yards));
    const tab = await visitSite(t, 'cave');
    await tab.drop(folder);
    await tab.viewer.set({ time: 0, lod: 'low' });
    await tab.viewer.look(VIEW);
    const [height, view] = [await tab.height(), await tab.viewer.view()];
    assert.ok((await tab.errorFiles()).includes('too/broken.zip'));

    save(10);
    await tab.press('Reload');
    near(await tab.height(), height + 10);

    await tab.chooseAfter('Open folder', folder);
    near(await tab.height(), height + 10);
    save(20);
    // A chooser's files cannot be read again, so Reload asks for them.
    await tab.chooseAfter('Reload', folder);
    near(await tab.height(), height + 20);
    assert.equal((await tab.stack()).length, 1);
    assert.deepEqual(await tab.viewer.view(), view);

    await tab.drop(join(folder, 'too/broken.zip'));
    assert.match(await tab.page.locator('#notice-text').textContent(), /broken\.zip cannot be opened/);
    assert.equal((await tab.viewer.map()).name, 'isle');
  });

  test('under serve, a saved tile changes by itself', async (t) => {
    const folder = temporaryFolder(t, { [TILE]: demoTile() });
    const tab = await visit(t, `${await realmviewServe(t, folder)}?panel=0${STILL}`);
    await tab.viewer.look(VIEW);
    await tab.page.waitForLoadState('networkidle');
    const [height, view] = [await tab.height(), await tab.viewer.view()];

    await tab.evaluate(() => {
      window.reopened = new Promise((resolve) => window.viewer.addEventListener('map', resolve));
    });
    writeFileSync(join(folder, TILE), raised(demoTile(), 30));
    await tab.evaluate(() => window.reopened);
    near(await tab.height(), height + 30);
    assert.deepEqual(await tab.viewer.view(), view);
  });

  test('open takes addresses, files and folder handles, and later ones win', async (t) => {
    // Over HTTP too, the root is found.
    const data = temporaryFolder(t, { [`game #1/${TILE}`]: demoTile() });
    const { viewer, evaluate, server } = await openViewer(t, { backend, data, view: VIEW, size: [64, 64] });
    const { height } = await viewer.probe(...SPOT);
    server.faults.push({ match: '/raised', body: raised(demoTile(), 5) });

    const heights = await evaluate(
      async ([url, spot, view]) => {
        const bytes = await (await fetch('/raised')).blob();
        const file = new File([bytes], 'ISLE_32_32.adt');
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('Maps', { create: true });
        await bytes.stream().pipeTo(await (await folder.getFileHandle(file.name, { create: true })).createWritable());
        const heights = [];
        for (const data of [
          [url, file],
          [file, url],
          [url, folder],
        ]) {
          await window.viewer.open({ data, view });
          heights.push((await window.viewer.probe(...spot)).height);
        }
        return heights;
      },
      [server.roots[0], SPOT, VIEW],
    );
    for (const [at, lift] of [5, 0, 5].entries()) near(heights[at], height + lift);
    await assert.rejects(viewer.open({ data: [7] }), /addresses, files or folder handles/);
  });
});
