import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS, openViewer } from './support/index.js';

const TINY = { backend: BACKENDS[0], map: 'island', size: [64, 48] };

test('an open that fails changes nothing', async (t) => {
  const { viewer, server } = await openViewer(t, TINY);
  const state = async () => [await viewer.map(), await viewer.maps(), await viewer.settings(), await viewer.view()];
  const before = await state();
  await assert.rejects(viewer.open({ data: `${server.url}typo/` }), /realmview\.json/);
  await assert.rejects(viewer.open({ map: 'island', settings: { wireframe: true }, view: { fov: 0 } }), /fov/);
  assert.deepEqual(await state(), before);
  await viewer.open({ map: 'cave' });
  assert.equal((await viewer.map()).name, 'cave');
});

test('a hidden canvas gives no capture, and its water moves once it is shown', async (t) => {
  const { viewer, evaluate, page, meter } = await openViewer(t, TINY);
  const display = (value) =>
    evaluate((value) => document.querySelector('canvas').style.setProperty('display', value), value);
  await display('none');
  await viewer.open({ map: 'island', settings: { time: null } });
  await viewer.settled();
  await assert.rejects(viewer.capture(), /hidden/);

  const { frames } = await meter();
  await display('block');
  await page.waitForFunction((least) => window.gpuMeter.read().frames > least, frames + 8);
});
