// The counts behind docs/performance.md. Times are the benchmark's alone.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { NEEDS_RELEASE, openPage, openViewer, realmviewServe, SITE } from './support/index.js';

const backend = 'webgpu';

test('the first picture needs at most 700 KB of gzipped code, and not the tools', NEEDS_RELEASE, async (t) => {
  const address = await realmviewServe(t);
  const { viewer, requested } = await openPage(t, `${address}?panel=0#v=1&time=0`, { backend, size: [64, 36] });
  await viewer.settled();
  const code = [...new Set(requested.filter((path) => /\.(js|wasm)$/.test(path)))];
  const bytes = code.reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path))).length, 0);
  t.diagnostic(`${bytes} bytes in ${code.length} files`);
  assert.deepEqual(code.filter((path) => path.endsWith('.wasm')).sort(), [
    '/wasm/decoder_bg.wasm',
    '/wasm/viewer-webgpu_bg.wasm',
  ]);
  assert.ok(bytes <= 700e3, `${bytes} bytes`);
});

test('at any view distance the island takes at most 24 draws, and 1.5 MB for each further tile', async (t) => {
  const view = { eye: [-400, -300, 400], target: [-100, -200, 90] };
  const { viewer, meter } = await openViewer(t, { backend, map: 'island', view, size: [96, 54] });
  const costs = [];
  for (const viewDistance of [533, 1066, 3200]) {
    await viewer.set({ viewDistance });
    await viewer.settled();
    const { draws, tiles } = await viewer.stats();
    assert.ok(draws <= 24, `${draws} draws at ${viewDistance} yards`);
    costs.push({ tiles: tiles.active, bytes: (await meter()).gpuBytes });
  }
  const [near, ...further] = costs;
  assert.deepEqual(
    costs.map(({ tiles }) => tiles),
    [9, 25, 64],
  );
  for (const { tiles, bytes } of further)
    assert.ok(bytes - near.bytes <= 1.5e6 * (tiles - near.tiles), `${bytes} bytes`);
});

test('the first complete picture waits for no lean shader variant, and they change none of its pixels', async (t) => {
  function keepFrames() {
    const [{ createRenderPipeline }, { submit }] = [GPUDevice.prototype, GPUQueue.prototype];
    let variants = 0;
    window.kept = [];
    GPUDevice.prototype.createRenderPipeline = function (description) {
      variants += Number(description.label === 'all_layers');
      return createRenderPipeline.call(this, description);
    };
    GPUQueue.prototype.submit = function (commands) {
      queueMicrotask(() => window.kept.push({ variants, picture: document.querySelector('canvas').toDataURL() }));
      submit.call(this, commands);
    };
  }
  const view = { eye: [-400, -300, 170], target: [-100, -200, 90] };
  const { evaluate } = await openViewer(t, { backend, map: 'island', view, initScript: keepFrames });
  const frames = await evaluate(() => window.kept);
  const last = frames.at(-1);
  const firstComplete = frames.find(({ picture }) => picture === last.picture);
  assert.ok(last.picture.length > 50e3 && last.variants >= 5, `${last.variants} variants in the end`);
  assert.ok(firstComplete.variants <= 2, `${firstComplete.variants} variants at first`);
});
