import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS, describeBackends, openTab, openViewer, startServer } from './support/index.js';
import { plain, SMALL, smallWorlds, VIEWS, WORKER_SCRIPTS } from './support/small-worlds.js';
import { above } from './support/terrain.js';
import { TILE, tilesBetween } from './support/terrain-files.js';

const TINY = [32, 24];
const WASM_PAGE = 65536;

/** Keeps the memory of the module that a page or worker starts. */
const WASM_METER = `{
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const plain = WebAssembly[name];
    WebAssembly[name] = async (...values) => {
      const made = await plain(...values);
      globalThis.wasmMemory = (made.instance ?? made).exports.memory;
      return made;
    };
  }
}`;
const metered = () => ({ initScript: WASM_METER, faults: [{ match: WORKER_SCRIPTS, prelude: WASM_METER }] });

async function holdings({ page, meter }) {
  const { gpuBytes } = await meter();
  const session = await page.context().newCDPSession(page);
  // The second collects what the first one's finalizers let go.
  for (const _ of [1, 2]) await session.send('HeapProfiler.collectGarbage');
  const { jsEventListeners, nodes } = await session.send('Memory.getDOMCounters');
  const wasmBytes = (scope) => scope.evaluate(() => globalThis.wasmMemory?.buffer.byteLength ?? 0);
  return {
    gpuBytes,
    listeners: jsEventListeners,
    nodes,
    workers: page.workers().length,
    pageWasm: await wasmBytes(page),
    workerWasm: Math.max(0, ...(await Promise.all(page.workers().map(wasmBytes)))),
  };
}

/** Wasm memory holds the peak, and that depends a little on the order in which replies come. */
function assertFlat(t, before, after, slackBytes) {
  t.diagnostic(`${JSON.stringify(before)} -> ${JSON.stringify(after)}`);
  assert.ok(before.pageWasm > 0, 'the meter has seen the module');
  for (const name of ['pageWasm', 'workerWasm']) assert.ok(after[name] <= before[name] + slackBytes, name);
  for (const name of ['gpuBytes', 'listeners', 'nodes', 'workers']) assert.ok(after[name] <= before[name], name);
}

/** Makes the tab act as a hidden one does: it says so, and gets no animation frames. */
function hiding() {
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  const held = new Map();
  let hidden = false;
  Object.defineProperty(document, 'hidden', { get: () => hidden });
  window.requestAnimationFrame = (call) => {
    const id = request((time) => (hidden ? held.set(id, call) : call(time)));
    return id;
  };
  window.cancelAnimationFrame = (id) => held.delete(id) || cancel(id);
  window.setHidden = (value) => {
    hidden = value;
    const calls = hidden ? [] : [...held.values()];
    held.clear();
    for (const call of calls) request(call);
    document.dispatchEvent(new Event('visibilitychange'));
  };
}

describeBackends('endurance', (backend) => {
  // The back ends share all but their GPU calls, so a fifth of each run shows what the second adds.
  const share = backend === BACKENDS[0] ? 1 : 1 / 5;

  test(`${500 * share} tile crossings leave memory and listeners flat`, async (t) => {
    // More than the cache keeps, so that tiles are evicted and loaded again all the way.
    const ROW = 26;
    const tiles = tilesBetween([32, 32], [31 + ROW, 32]);
    const views = tiles.map((_, nth) => above([(nth + 0.5) * TILE, TILE / 2], 100));
    const data = plain(t, tiles);
    const tab = await openViewer(t, { backend, data, view: views[0], size: TINY, ...metered() });
    const cross = (count) =>
      tab.evaluate(
        async ([views, count]) => {
          for (let nth = 1; nth <= count; nth++) {
            window.viewer.look(views[(nth + count * (views.length - 1)) % views.length]);
            await window.viewer.settled();
          }
        },
        [views, count],
      );
    await cross(2 * ROW);
    const before = await holdings(tab);
    tab.server.requests.length = 0;
    await cross(500 * share);
    assert.ok(tab.server.requestsFor('.adt').length >= 400 * share);
    assertFlat(t, before, await holdings(tab), 64 * WASM_PAGE);
    assert.deepEqual(await tab.viewer.problems(), []);
  });

  test(`${100 * share} map switches do`, async (t) => {
    const tab = await openViewer(t, { backend, data: smallWorlds(t), map: 'field', size: TINY, ...metered() });
    const alternate = (count) =>
      tab.evaluate(
        async ([views, count]) => {
          for (let nth = 0; nth < count; nth++) {
            const map = nth % 2 ? 'field' : 'vale';
            await window.viewer.open({ map, view: views[map][0], settings: { time: 0 } });
            // Half are closed again while they load.
            if (nth % 4 > 1 || nth === count - 1) await window.viewer.settled();
          }
        },
        [VIEWS, count],
      );
    await alternate(8);
    const before = await holdings(tab);
    await alternate(100 * share);
    assertFlat(t, before, await holdings(tab), 64 * WASM_PAGE);
  });

  test(`${50 * share} viewers, made and disposed, do`, async (t) => {
    const server = await startServer(t, { data: smallWorlds(t) });
    const tab = await openTab(t, { backend, size: TINY, initScript: WASM_METER });
    await tab.page.goto(`${server.url}bare.html`);
    const cycle = async (count) => {
      await tab.evaluate(
        async ([backend, data, view, count]) => {
          const { createViewer } = await import('/scripts/index.js');
          for (let nth = 0; nth < count; nth++) {
            // By turns on the one canvas, and in an element that brings its own.
            const element = nth % 2 ? document.body.appendChild(document.createElement('realm-view')) : undefined;
            const viewer = await (element?.ready ?? createViewer(document.querySelector('canvas'), backend));
            viewer.addEventListener('view', () => viewer.stats());
            await viewer.open({ data, map: 'field', view, settings: { time: 0 } });
            await viewer.settled();
            if (viewer.stats().gpuBytes === 0) throw new Error('nothing was drawn');
            if (element) element.remove();
            else viewer.dispose();
          }
        },
        [backend, server.roots, VIEWS.field[0], count],
      );
      while (tab.page.workers().length > 0) await tab.page.waitForTimeout(20);
      return holdings(tab);
    };
    const before = await cycle(2);
    const after = await cycle(50 * share);
    assertFlat(t, before, after, 16 * WASM_PAGE);
    assert.equal(after.gpuBytes, 0);
  });

  test('resizing, a size of zero, another pixel density and a hidden tab all recover', async (t) => {
    const tab = await openViewer(t, { backend, data: smallWorlds(t), size: SMALL, initScript: hiding });
    const { viewer, picture, page, evaluate } = tab;
    const session = await page.context().newCDPSession(page);
    const style = (changes) =>
      evaluate((it) => void Object.assign(document.querySelector('canvas').style, it), changes);
    const pixels = (size) =>
      page.waitForFunction((size) => {
        const { width, height } = document.querySelector('canvas');
        return String([width, height]) === size;
      }, String(size));
    // Emulation makes the browser look at its media queries only if the size changes too. The canvas keeps its own.
    const setDensity = (deviceScaleFactor) => {
      const [width, height] = SMALL.map((side) => side * deviceScaleFactor);
      return session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor, mobile: false });
    };

    for (const map of ['vale', 'field']) {
      const open = () => viewer.open({ map, view: VIEWS[map][0], settings: { time: 0 } });
      await open();
      const clean = await picture();
      const assertRecovered = async (what) => assert.equal((await picture()).agreement(clean), 1, `${map}: ${what}`);

      for (const [width, height] of [[131, 37], [1, 1], SMALL]) {
        await style({ width: `${width}px`, height: `${height}px` });
        await pixels([width, height]);
      }
      await assertRecovered('resizing');

      for (const [gone, back] of [
        [{ width: '0' }, { width: '96px' }],
        [{ display: 'none' }, { display: '' }],
      ]) {
        await style(gone);
        await open();
        await viewer.settled();
        await assert.rejects(viewer.capture(), /no size/);
        await style(back);
        await assertRecovered('no size');
      }

      for (const density of [2, 1.5, 1]) {
        await setDensity(density);
        await pixels(SMALL.map((side) => side * density));
      }
      await assertRecovered('density');

      await viewer.look(VIEWS[map][1]);
      await evaluate(() => window.setHidden(true));
      await open();
      await assertRecovered('while hidden');
      await evaluate(() => window.setHidden(false));
      await assertRecovered('shown again');
    }

    await evaluate(() => Object.assign(document.querySelector('canvas'), { style: '' }).width);
    await setDensity(2);
    await pixels([192, 128]);
    await viewer.settled();
    await viewer.settled();
    assert.equal(await evaluate(() => document.querySelector('canvas').clientWidth), 96, 'with no size from CSS');
  });
});

test("a large export does not grow the page's wasm memory", async (t) => {
  const tab = await openViewer(t, { backend: BACKENDS[0], map: 'island', size: TINY, ...metered() });
  const before = await holdings(tab);
  const request = { kind: 'gltf', tiles: [30, 31, 33, 32], size: 256 };
  const bytes = await tab.evaluate(async (request) => (await window.viewer.export(request)).file.size, request);
  assert.ok(bytes > 10e6, `${bytes} bytes`);
  const grown = (await holdings(tab)).pageWasm - before.pageWasm;
  assert.ok(grown < 3e6, `${grown} bytes more`);
});
