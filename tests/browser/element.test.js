// <realm-view>, on a page that is not ours.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEMO, describeBackends, openTab, Picture, startServer } from './support/index.js';

/** Counts what a viewer must give back: workers, and listeners on the window and the document. */
function countResources() {
  window.held = { workers: new Set(), listeners: new Set() };
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      window.held.workers.add(this);
    }
    terminate() {
      window.held.workers.delete(this);
      super.terminate();
    }
  };
  for (const [method, change] of Object.entries({ addEventListener: 'add', removeEventListener: 'delete' })) {
    for (const target of [window, document]) {
      const original = target[method];
      target[method] = (type, listener, options) => {
        window.held.listeners[change](listener);
        original.call(target, type, listener, options);
      };
    }
  }
}

async function openHost(t, backend, html) {
  const server = await startServer(t, { data: DEMO });
  const tab = await openTab(t, { backend, size: [320, 120] });
  await tab.page.goto(`${server.url}bare.html`);
  await tab.evaluate(countResources);
  await tab.evaluate(
    async (html) => {
      document.body.style = 'margin: 0; display: grid; grid: 120px / 160px 160px';
      document.body.innerHTML = html;
      window.views = [...document.querySelectorAll('realm-view')];
      window.heard = [];
      for (const view of window.views) {
        view.style = 'width: 160px; height: 120px';
        for (const type of ['map', 'error'])
          view.addEventListener(type, ({ detail }) => window.heard.push(detail.name ?? detail));
      }
      await import('/scripts/index.js');
    },
    html.replaceAll('DATA', `data="${server.roots[0]}" settings='{"time": 0}'`),
  );
  const halves = async () => {
    await tab.evaluate(() =>
      Promise.all(window.views.filter((view) => view.isConnected).map(async (view) => (await view.ready).settled())),
    );
    const screen = Picture.decode(await tab.page.screenshot());
    return [0, 160].map((x) => screen.crop(x, 0, 160, 120));
  };
  return { ...tab, server, halves };
}

describeBackends('the element', (backend) => {
  test('two work side by side, and removing them frees everything', async (t) => {
    const html = '<realm-view DATA map="island"></realm-view><realm-view DATA map="town"></realm-view>';
    const { page, evaluate, meter, halves, server } = await openHost(t, backend, html);
    const [island, town] = await halves();
    assert.ok(island.distinctColours() > 500 && town.distinctColours() > 100 && island.agreement(town, 4) < 0.1);
    assert.equal(server.requestsFor(/viewer-.*\.wasm$/).length, 1);

    await evaluate(() => window.views[1].setAttribute('settings', '{"layers": {"back": false}}'));
    const [sameIsland, floorless] = await halves();
    assert.equal(sameIsland.agreement(island), 1);
    assert.ok(floorless.agreement(town, 4) < 0.9);
    assert.equal(page.url(), `${server.url}bare.html`);

    const bytesOfTown = await evaluate(() => window.views[1].viewer.stats().gpuBytes);
    const both = (await meter()).gpuBytes;
    await evaluate(() => window.views[0].remove());
    assert.equal((await halves())[0].agreement(floorless), 1, 'the town moves left and is still drawn');
    const one = (await meter()).gpuBytes;
    assert.ok(one < both && one >= bytesOfTown * 0.9);

    await evaluate(() => window.views[1].remove());
    assert.deepEqual(await evaluate(() => [window.held.workers.size, window.held.listeners.size]), [0, 0]);
    assert.equal((await meter()).gpuBytes, 0);
  });

  test('follows its attributes, survives a move, starts again when put back, and shows a failure as text', async (t) => {
    const { page, evaluate, halves } = await openHost(t, backend, '<realm-view DATA map="<b>nowhere"></realm-view>');
    assert.match(await page.getByRole('alert').innerText(), /<b>nowhere/);

    const view = { center: [2400, 1600], zoom: 2 };
    await evaluate((view) => {
      window.views[0].setAttribute('map', 'town');
      window.views[0].setAttribute('view', JSON.stringify(view));
    }, view);
    const [town] = await halves();
    assert.deepEqual(await evaluate(() => window.views[0].viewer.view()), view);
    assert.ok(town.distinctColours() > 50);
    assert.deepEqual((await evaluate(() => window.heard)).slice(1), ['town']);

    const kept = await evaluate(async () => {
      const [element] = window.views;
      const first = element.viewer;
      document.body.append(element);
      const afterMove = await element.ready;
      element.remove();
      await null;
      document.body.append(element);
      return [afterMove === first, (await element.ready) === first];
    });
    assert.deepEqual(kept, [true, false]);
    assert.equal((await halves())[0].agreement(town), 1);
  });
});
