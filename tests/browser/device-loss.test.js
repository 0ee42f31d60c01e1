import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeBackends, openViewer } from './support/index.js';

/** Ends the browser's GPU process, as a driver reset does, and waits until the viewer has drawn again. */
async function loseDevice({ page, evaluate, meter }) {
  const { frames } = await meter();
  const session = await page.context().browser().newBrowserCDPSession();
  await session.send('Browser.crashGpuProcess');
  await evaluate(async (frames) => {
    while (window.gpuMeter.read().frames === frames) await new Promise((resolve) => setTimeout(resolve, 20));
  }, frames);
}

describeBackends('device loss', (backend) => {
  test('the same picture returns, in both games', { timeout: 240_000 }, async (t) => {
    const tab = await openViewer(t, { backend, map: 'island', size: [96, 64], settings: { hour: 16 } });
    for (const map of ['island', 'town']) {
      await tab.viewer.open({ map, settings: { time: 0 } });
      const before = await tab.picture();
      const view = await tab.viewer.view();
      await loseDevice(tab);
      assert.equal((await tab.picture()).agreement(before, 0), 1, map);
      assert.deepEqual(await tab.viewer.view(), view);
    }
    const complaints = tab.errors.splice(0).filter((text) => !/lost|Instance reference/i.test(text));
    assert.deepEqual(complaints, []);
  });
});
