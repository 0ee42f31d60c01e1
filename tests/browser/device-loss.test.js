import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gpuFaults, leastDevice } from './support/device.js';
import { DEMO, describeBackends, gate, openPage, openViewer, startServer } from './support/index.js';
import { hastyTimers, plain, SMALL, smallWorlds, stripe, VIEWS } from './support/small-worlds.js';
import { assertAgreement, world } from './support/terrain.js';
import { tilesBetween } from './support/terrain-files.js';

/** Does something to the device, and waits until the viewer tells of `state`. */
async function until({ evaluate }, state, action) {
  await evaluate((state) => {
    window.told = new Promise((resolve) => {
      window.viewer.addEventListener('device', ({ detail }) => detail === state && resolve());
    });
  }, state);
  await action();
  await evaluate(() => window.told);
}

/** Ends the browser's GPU process, as a driver reset does. */
async function endGpuProcess({ page }) {
  const session = await page.context().browser().newBrowserCDPSession();
  await session.send('Browser.crashGpuProcess');
}

const crash = (tab) => until(tab, 'restored', () => endGpuProcess(tab));

/** Crashes twice: the second time while the page, in recovering, is held up in the named call. */
async function crashDuring(tab, type, name) {
  const arrival = gate();
  const delay = arrival.opened.then(() => endGpuProcess(tab)).then(() => sleep(500));
  tab.server.faults.push({ match: '/hold', times: 1, status: 204, delay, when: () => arrival.open() ?? true });
  const holdUp = ([type, name]) => {
    const { prototype } = window[type];
    const plain = prototype[name];
    window.told = new Promise((resolve) => {
      prototype[name] = function (...values) {
        prototype[name] = plain;
        window.viewer.addEventListener('device', ({ detail }) => detail === 'restored' && resolve());
        const hold = new XMLHttpRequest();
        hold.open('GET', '/hold', false);
        hold.send();
        return plain.apply(this, values);
      };
    });
  };
  await tab.evaluate(holdUp, [type, name]);
  await endGpuProcess(tab);
  await tab.evaluate(() => window.told);
}

const CALLS_THAT_BUILD = {
  webgpu: [
    ['GPUAdapter', 'requestDevice'],
    ['GPUDevice', 'createRenderPipeline'],
  ],
  webgl2: ['compileShader', 'getUniformBlockIndex'].map((name) => ['WebGL2RenderingContext', name]),
};

const forgiveLoss = ({ errors }) =>
  errors.push(...errors.splice(0).filter((text) => !/lost|Instance reference/i.test(text)));

const openSmall = (t, map, options) =>
  openViewer(t, { data: smallWorlds(t), map, view: VIEWS[map][0], size: SMALL, initScript: gpuFaults, ...options });

describeBackends('device loss', (backend) => {
  test('the same picture returns, in both games', async (t) => {
    const tab = await openViewer(t, { backend, map: 'island', size: SMALL, settings: { hour: 16 } });
    for (const map of ['island', 'town']) {
      if (map === 'town') await tab.viewer.open({ map, settings: { time: 0, hour: 19 } });
      const before = await tab.picture();
      const [view, settings] = [await tab.viewer.view(), await tab.viewer.settings()];
      await crash(tab);
      assert.equal((await tab.picture()).agreement(before, 0), 1, map);
      assert.deepEqual([await tab.viewer.view(), await tab.viewer.settings()], [view, settings]);
    }
    forgiveLoss(tab);
  });

  test('in mid-load, and three times running', async (t) => {
    const tab = await openSmall(t, 'vale', { backend, initScript: undefined, settings: { hour: 16 } });
    const [clean, settings] = [await tab.picture(), await tab.viewer.settings()];
    const held = gate();
    tab.server.faults.push({ match: stripe(3), delay: held.opened });
    await tab.viewer.open({ map: 'vale', view: VIEWS.vale[0] });
    await tab.page.waitForFunction(() => window.viewer.stats().tiles.active === 1);
    const settled = tab.viewer.settled();
    for (const isLast of [false, false, true]) {
      if (isLast) held.open();
      await crash(tab);
    }
    await settled;
    assert.equal((await tab.picture()).agreement(clean, 0), 1);
    assert.deepEqual([await tab.viewer.settings(), await tab.viewer.problems()], [settings, []]);
    forgiveLoss(tab);
  });

  test('in the midst of a call that builds the picture again', async (t) => {
    const tab = await openSmall(t, 'vale', { backend, initScript: undefined });
    const clean = await tab.picture();
    for (const [type, name] of CALLS_THAT_BUILD[backend]) {
      await crashDuring(tab, type, name);
      assert.equal((await tab.picture()).agreement(clean, 0), 1, name);
    }
    forgiveLoss(tab);
  });

  test('with no device to be had, the page says so, and a retry needs no reload', async (t) => {
    const server = await startServer(t, { data: smallWorlds(t) });
    const address = `${server.url}?panel=0&map=field&data=${server.roots[0]}#v=1&center=504,336&zoom=2&time=0`;
    const initScript = `${hastyTimers(10)}; (${gpuFaults})()`;
    const tab = await openPage(t, address, { backend, size: [320, 320], initScript });
    const before = await tab.picture();
    await until(tab, 'unavailable', () => tab.evaluate(() => Object.assign(gpuFaults, { refuses: true }).lose()));
    assert.match(await tab.page.innerText('#curtain'), /graphics device/);
    const retry = tab.page.getByRole('button', { name: 'Try again' });
    assert.ok(await retry.isVisible());
    await tab.viewer.settled();
    await assert.rejects(tab.viewer.restore(), /no graphics device/);

    await until(tab, 'restored', async () => {
      await tab.evaluate(() => gpuFaults.allow());
      // A WebGL2 context comes back when the browser says so.
      if (backend === 'webgpu') await retry.click();
    });
    assert.equal((await tab.picture()).agreement(before, 0), 1);
    assert.equal(server.requestsFor('/index.html').length, 1);

    await tab.evaluate(() => Object.assign(gpuFaults, { memoryBytes: 0 }));
    await until(tab, 'unavailable', () => tab.viewer.open({ map: 'vale', view: VIEWS.vale[0] }));
    assert.match(await tab.page.innerText('#curtain'), /too little memory/);
    forgiveLoss(tab);
  });

  test('running out of memory lowers the view distance, and then the resolution', async (t) => {
    const server = await startServer(t, { data: plain(t, tilesBetween([32, 30], [36, 34])) });
    const address = `${server.url}?map=plain&data=${server.roots[0]}#v=1&time=0`;
    const tab = await openPage(t, address, { backend, size: [480, 200], initScript: gpuFaults });
    const { viewer, evaluate, page } = tab;
    await viewer.look({ eye: world(200, 266, 200), target: world(900, 266) });
    const limit = async (share) => {
      await viewer.settled();
      // A new device holds no more than this view needs, and more only while its pools grow.
      await until(tab, 'restored', () => evaluate(() => gpuFaults.lose()));
      await viewer.settled();
      const bytes = (await tab.meter()).gpuBytes * share;
      return evaluate((memoryBytes) => Object.assign(gpuFaults, { memoryBytes }).memoryBytes, bytes);
    };
    const memoryBytes = await limit(1.8);
    await viewer.set({ viewDistance: 2132 });
    await viewer.settled();
    const { viewDistance } = await viewer.settings();
    assert.ok([1066, 533, 266].includes(viewDistance), `${viewDistance} yards`);
    assert.ok((await tab.meter()).gpuBytes <= memoryBytes);
    assert.match(await page.innerText('#notice'), /memory.*view distance/);
    const [problem, ...others] = await viewer.problems();
    assert.deepEqual([problem.code, problem.severity, others], ['out-of-gpu-memory', 'warning', []]);
    assert.match(problem.message, RegExp(`${viewDistance} yards`));

    await viewer.set({ viewDistance: 266 });
    await limit(1.4);
    await page.setViewportSize({ width: 1600, height: 700 });
    await page.waitForFunction(() => /resolution/.test(window.viewer.problems()[0].message));
    assert.ok((await tab.picture()).distinctColours() > 8);
    assert.equal(await evaluate(() => document.querySelector('canvas').height <= 350), true);
    forgiveLoss(tab);
  });

  test('a lesser device gives the same picture, from the start or after a loss', async (t) => {
    const options = { backend, data: DEMO, map: 'island', size: SMALL, settings: { viewDistance: 100 } };
    const tab = await openViewer(t, { ...options, initScript: gpuFaults });
    const least = await openViewer(t, { ...options, initScript: leastDevice });
    const [before, bytes] = [await tab.picture(), (await tab.viewer.stats()).gpuBytes];
    await until(tab, 'restored', () => tab.evaluate(() => Object.assign(gpuFaults, { lacksBc: true }).lose()));
    assertAgreement(await tab.picture(), before, { levels: 8, share: 0.99 });
    assert.ok((await tab.viewer.stats()).gpuBytes > bytes, 'the textures are no longer compressed');
    assertAgreement(await least.picture(), before, { levels: 8, share: 0.97 });

    // Wider than any texture that WebGL2 promises.
    await least.page.setViewportSize({ width: 2400, height: 32 });
    await least.viewer.open({ map: 'town', settings: { time: 0, hour: 22 } });
    assert.ok((await least.picture()).crop(2300, 0, 100, 32).distinctColours() > 20);
    forgiveLoss(tab);
  });
});
