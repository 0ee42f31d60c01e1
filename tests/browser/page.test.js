// The page around the viewer, through the real `realmview serve`: the loader, the query and the link.

import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  BACKENDS,
  DEMO,
  describeBackends,
  gate,
  openPage,
  openTab,
  Picture,
  realmviewServe,
  startServer,
  temporaryFolder,
} from './support/index.js';

const STILL = '#v=1&time=0';
const SMALL = [320, 240];
const mirMap = () => readdirSync(DEMO, { recursive: true }).find((file) => file.endsWith('town.map'));
const hashHas = (page, text) => page.waitForFunction((text) => location.hash.includes(text), text);

describeBackends('the page', (backend) => {
  test('opens on the island with only the build it needs, and panel=0 leaves the canvas alone', async (t) => {
    const address = await realmviewServe(t);
    const { viewer, picture, evaluate, requested } = await openPage(t, `${address}?panel=0${STILL}`, {
      backend,
      size: SMALL,
    });
    const screen = await picture();

    assert.equal((await viewer.map()).kind, 'terrain');
    assert.equal((await viewer.stats()).backend, backend);
    assert.deepEqual(await viewer.problems(), []);
    assert.ok(screen.distinctColours() > 1000);
    const canvas = await evaluate(async () => [...(await (await window.viewer.capture()).bytes())]);
    assert.equal(screen.agreement(Picture.decode(Buffer.from(canvas))), 1);

    const modules = new Set(requested.filter((path) => path.endsWith('.wasm')));
    assert.deepEqual([...modules].sort(), ['/wasm/decoder_bg.wasm', `/wasm/viewer-${backend}_bg.wasm`]);
    assert.ok(requested.some((path) => /^\/data\/.*\.adt$/.test(path)));
    assert.deepEqual(
      requested.filter((path) => /\/panel\/|^\/data\/.*\.(map|lib)$/i.test(path)),
      [],
    );
  });

  test('a copied link shows the same picture', async (t) => {
    const address = await realmviewServe(t);
    const { page, viewer, picture } = await openPage(t, `${address}?panel=0&map=TOWN${STILL}`, {
      backend,
      size: SMALL,
    });
    const opening = await picture();
    const [x, y] = (await viewer.view()).center.map(Math.round);
    await viewer.look({ center: [x + 96, y - 64], zoom: 2 });
    await viewer.set({ hour: 19, layers: { actors: false } });
    const shared = await picture();
    await hashHas(page, 'layers.actors');
    const [query, hash] = page.url().split('#');
    assert.equal(query, `${address}?panel=0&map=town`);
    const expected = ['v=1', `center=${x + 96},${y - 64}`, 'zoom=2', 'hour=19', 'layers.actors=false', 'time=0'];
    assert.deepEqual(new Set(hash.split('&')), new Set(expected));
    assert.ok(shared.agreement(opening, 2) < 0.5);

    const copy = await openPage(t, page.url(), { backend, size: SMALL });
    assert.equal((await copy.picture()).agreement(shared), 1);
  });
});

describe('the page', () => {
  const [backend] = BACKENDS;
  const curtainText = (page) => page.locator('#curtain.failed').innerText();

  test('says so when the browser has no back end, or not the one asked for', async (t) => {
    const address = await realmviewServe(t);
    const bare = await openPage(t, address, { backend: 'none' });
    assert.match(await curtainText(bare.page), /does not offer WebGPU or WebGL2/);
    assert.deepEqual(
      bare.requested.filter((path) => path.startsWith('/wasm/viewer')),
      [],
    );
    const older = await openPage(t, `${address}?backend=webgpu`, { backend: 'webgl2' });
    assert.match(await curtainText(older.page), /does not offer WebGPU\./);
  });

  test('backend=webgl2 is honoured where WebGPU is on offer', async (t) => {
    const url = `${await realmviewServe(t)}?backend=webgl2&map=town&panel=0${STILL}`;
    const { viewer, picture } = await openPage(t, url, { backend: 'webgpu', size: SMALL });
    assert.equal((await viewer.stats()).backend, 'webgl2');
    assert.ok((await picture()).distinctColours() > 100);
  });

  test('says so when its own files do not arrive, and tries again', async (t) => {
    const server = await startServer(t, { faults: [{ match: /viewer-.*\.wasm$/, status: 500 }] });
    const { page } = await openPage(t, `${server.url}?map=town${STILL}`, { backend, size: SMALL });
    assert.match(await curtainText(page), /cannot start/);
    server.faults.length = 0;
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.waitForFunction(() => window.viewer?.map());
  });

  test('is never blank, and asks for the panel only once the viewer has arrived', async (t) => {
    const [wasm, art] = [gate(), gate()];
    const faults = [
      { match: /viewer-.*\.wasm$/, delay: wasm.opened },
      { match: /\.lib$/i, delay: art.opened },
    ];
    const server = await startServer(t, { faults });
    const { page, viewer } = await openTab(t, { backend, size: SMALL, reducedMotion: 'reduce' });
    await page.goto(`${server.url}?map=town&data=ftp:nowhere`);
    assert.ok(Picture.decode(await page.screenshot()).distinctColours() > 100);
    assert.match(await page.getByRole('alert').innerText(), /“ftp:nowhere” is no http/);
    assert.deepEqual(server.requestsFor(/panel/), []);

    wasm.open();
    await page.waitForFunction(() => window.viewer);
    assert.match(await page.textContent('#curtain'), /Opening (town|Willowford)…/);
    art.open();
    await viewer.settled();
    assert.equal(await page.locator('#curtain').isHidden(), true);
  });

  test('the names of a map and of an area stay text', async (t) => {
    const [title, area] = ['<i>$&</i>', '<b>{map}</b>'];
    const renamed = (file, from, to) => {
      const bytes = readFileSync(join(DEMO, file));
      bytes.write(to, bytes.indexOf(from));
      return { [file]: bytes };
    };
    const patch = temporaryFolder(t, {
      ...renamed('DBFilesClient/Map.dbc', 'Hornhaven', title),
      ...renamed('DBFilesClient/AreaTable.dbc', 'Landfall Bay', area),
    });
    const server = await startServer(t, { data: [DEMO, patch] });
    const url = `${server.url}?data=roots/0&data=roots/1${STILL}&eye=-1260,-320,60&target=-1260,-320,0`;
    const { page } = await openPage(t, url, { backend, size: SMALL });
    await page.keyboard.press('Enter');
    await page.locator('#spot-title', { hasText: area }).waitFor();
    assert.equal(await page.innerText('#map-title'), title);
    assert.equal(await page.title(), `${title} · realmview`);
    assert.equal(await page.locator('i, b').count(), 0);
  });

  test('a pasted link replaces the view and all settings, and a malformed one gives the default view', async (t) => {
    const url = `${await realmviewServe(t)}?map=town`;
    const { page, viewer } = await openPage(t, `${url}#v=1&zoom=far&time=0`, { backend, size: SMALL });
    assert.match(await page.getByRole('alert').innerText(), /link is not valid.*zoom/);
    const defaultView = await viewer.view();

    for (const [hash, cause] of [
      ['#v=2&zoom=2', /v=1/],
      ['#v=1&center=1&zoom=2', /center/],
      ['#v=1&center=9,9&zoom=2&%3Cb%3Ebold=true', /<b>bold/],
    ]) {
      await page.goto(`${url}#v=1&center=480,320&zoom=2&wireframe=true&time=0`);
      await page.getByRole('alert').waitFor({ state: 'hidden' });
      assert.deepEqual(await viewer.view(), { center: [480, 320], zoom: 2 });
      assert.equal((await viewer.settings()).wireframe, true);

      await page.goto(url + hash);
      assert.match(await page.getByRole('alert').innerText(), cause);
      assert.deepEqual(await viewer.view(), defaultView);
      assert.equal((await viewer.settings()).wireframe, false);
    }
  });

  test('a map that is not there is named, and the others are offered', async (t) => {
    const { page, viewer } = await openPage(t, `${await realmviewServe(t)}?map=<i>nowhere${STILL}`, { backend });
    assert.match(await curtainText(page), /<i>nowhere/);
    assert.equal(await viewer.map(), null);
    await page.getByRole('button', { name: 'town', exact: true }).click();
    await page.locator('#curtain').waitFor({ state: 'hidden' });
    assert.equal((await viewer.map()).name, 'town');
  });

  test('files added and saved again show on reload', async (t) => {
    const folder = temporaryFolder(t);
    const { page, viewer } = await openPage(t, await realmviewServe(t, folder), { backend, size: SMALL });
    assert.match(await curtainText(page), /no map/);
    const reload = async () => {
      await page.reload();
      await page.waitForFunction(() => window.viewer);
      await viewer.settled();
    };

    cpSync(join(DEMO, mirMap()), join(folder, '比奇 #1%.map'));
    await reload();
    assert.equal((await viewer.map())?.name, '比奇 #1%', await page.locator('#curtain').textContent());
    await reload();
    assert.equal(await page.title(), '比奇 #1% · realmview');

    writeFileSync(join(folder, '比奇 #1%.map'), 'cut');
    await reload();
    assert.match(await curtainText(page), /比奇 #1%\.map/);
  });

  test('data= stacks roots from another origin, which the panel names, and inline script cannot run', async (t) => {
    const patch = temporaryFolder(t);
    cpSync(join(DEMO, mirMap()), join(patch, 'annex.map'));
    const host = await startServer(t, { data: [DEMO, patch], cors: true });
    const url = `${await realmviewServe(t)}?data=${host.roots[0]}&data=${host.roots[1]}&map=annex${STILL}`;
    const { page, viewer, evaluate, errors } = await openPage(t, url, { backend, size: SMALL });
    await viewer.settled();

    assert.deepEqual(await viewer.problems(), []);
    assert.ok(
      host.requestsFor('/roots/1/annex.map').length > 0 && host.requestsFor(/^\/roots\/0\/.*\.lib$/i).length > 0,
    );
    const label = `Data from ${new URL(host.url).host}`;
    assert.equal(await page.getByText(label, { exact: true }).isVisible(), true, 'even on the folded panel');
    assert.equal(await page.title(), `${label} · annex · realmview`);

    const logged = page.waitForEvent('console');
    await evaluate(() => document.body.append(Object.assign(document.createElement('script'), { text: 'ran = true' })));
    await logged;
    assert.match(errors.pop(), /Content Security Policy/);
    assert.equal(await evaluate(() => window.ran), undefined);
  });
});
