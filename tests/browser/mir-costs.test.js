import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS, openViewer } from './support/index.js';
import { BARE, viewOf } from './support/mir-files.js';

const [backend] = BACKENDS;
const START = viewOf(61, 53);
const scrolled = (steps) => ({ center: [START.center[0] + 50 * steps, START.center[1] + 20 * steps], zoom: 1 });

test("the town's first screen and scrolling keep within their counts", async (t) => {
  const { viewer, server, meter, measure } = await openViewer(t, {
    backend,
    map: 'town',
    view: START,
    settings: BARE,
    size: [1280, 720],
  });
  const requests = server.requestsFor(/\.(Lib|map)$/);
  const bytes = requests.reduce((sum, request) => sum + request.bytes, 0);
  const { gpuBytes } = await meter();
  t.diagnostic(`${requests.length} requests, ${bytes} bytes, ${gpuBytes} on the GPU`);
  assert.ok(requests.length <= 330 && bytes <= 4.5e6 && gpuBytes <= 10e6);

  const travel = async (...steps) => {
    for (const step of steps) {
      await viewer.look(scrolled(step));
      await viewer.settled();
    }
  };
  await travel(2, 4);
  const { draws, frames, triangles } = await measure(() => travel(3, 2, 1, 0));
  t.diagnostic(`${draws} draws and ${triangles} triangles in ${frames} frames`);
  assert.ok(draws <= 2 * frames && triangles <= 400 * frames);
});

test('a picture that was scrolled and animated into place equals a fresh one', async (t) => {
  const settings = { layers: { actors: false }, hour: 22 };
  const { viewer, picture } = await openViewer(t, { backend, map: 'town', view: scrolled(-4), settings });
  for (const step of [-3, 1, -1, 0]) {
    await viewer.set({ time: 1 + step / 5 });
    await viewer.look(scrolled(step));
    await viewer.settled();
  }
  const reached = await picture();
  await viewer.open({ map: 'town', view: START });
  assert.equal(reached.agreement(await picture()), 1);
});
