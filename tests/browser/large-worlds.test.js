// One view costs the same in a world of any size.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BACKENDS, openViewer, repeatIsland, repeatTown, temporaryFolder } from './support/index.js';

const [backend] = BACKENDS;
const INDEX = /realmview\.json$/;

/** What opening the map and then moving to `next` reads, and leaves on the GPU. */
async function costOf(t, options, next) {
  const { viewer, server, meter } = await openViewer(t, { backend, size: [96, 64], ...options });
  await viewer.look(next);
  await viewer.settled();
  assert.deepEqual(await viewer.problems(), []);
  const requests = server.requestsFor(/^\/roots\//);
  const total = (isCounted) => {
    const counted = requests.filter(({ path }) => isCounted(path));
    return { requests: counted.length, bytes: counted.reduce((sum, { bytes }) => sum + bytes, 0) };
  };
  return {
    index: total((path) => INDEX.test(path)),
    horizon: total((path) => path.endsWith('.wdl')),
    rest: total((path) => !INDEX.test(path) && !path.endsWith('.wdl')),
    gpuBytes: (await meter()).gpuBytes,
  };
}

test('a view of 64×64 tiles costs what it does of 8×8, but for the list of tiles and the horizon', async (t) => {
  const view = { eye: [-200, -200, 400], target: [0, -200, 100] };
  const next = { eye: [200, -200, 400], target: [400, -200, 100] };
  const cost = (side) => costOf(t, { data: repeatIsland(temporaryFolder(t), side), view }, next);
  const [small, large] = [await cost(8), await cost(64)];
  assert.ok(small.rest.bytes > 5e6);
  assert.deepEqual(large.rest, small.rest);
  assert.ok(large.index.bytes < 200e3, `${large.index.bytes} bytes of the index`);
  assert.ok(large.horizon.bytes < 1.3e6, `${large.horizon.bytes} bytes of the WDL`);
  // The horizon in reach takes 0.6 MB, and the pools' spare room depends on the order of replies.
  assert.ok(large.gpuBytes - small.gpuBytes < 2.2e6, `${large.gpuBytes} bytes on the GPU, against ${small.gpuBytes}`);
});

test('a view of 2000×2000 cells costs what it does of 1000×1000', async (t) => {
  const options = { map: 'town', view: { center: [2880, 1920], zoom: 1 }, settings: { layers: { actors: false } } };
  const cost = (side) =>
    costOf(t, { ...options, data: repeatTown(temporaryFolder(t), side) }, { center: [9000, 9000] });
  const [small, large] = [await cost(1000), await cost(2000)];
  assert.ok(small.rest.bytes > 1e5);
  assert.deepEqual(large.rest, small.rest);
  assert.equal(large.gpuBytes, small.gpuBytes);
});

test('the picture of a large Mir map takes few requests, and reads little of it twice', async (t) => {
  const side = 1000;
  const data = repeatTown(temporaryFolder(t), side);
  const { evaluate, server } = await openViewer(t, { backend, data, map: 'town', size: [96, 64] });
  const before = server.requestsFor('town.map').length;
  await evaluate(() => window.viewer.export({ kind: 'picture', size: 1000 }));
  const requests = server.requestsFor('town.map').slice(before);
  const bytes = requests.reduce((sum, { bytes }) => sum + bytes, 0);
  assert.ok(requests.length <= 20, `${requests.length} requests`);
  assert.ok(bytes < 1.4 * statSync(join(data, 'Map/town.map')).size, `${bytes} bytes`);
});
