// The user's own files on the page, from the drop or the choice until the map has settled.

import { dropOn, openPage } from '../../tests/browser/support/page.js';
import { startServer } from '../../tests/browser/support/server.js';
import { ARCHIVES, CHOSEN_FOLDERS, FOLDERS } from './inputs.js';
import { CANVAS, scoped, timed, WATCHED } from './tab.js';

/** Playwright's own call for this looks at every file first. */
async function chooseFolder(page, path) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', { expression: 'document.getElementById("folder-input")' });
  await session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
}

/** Runs in the page. */
function watchOpening() {
  const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { capture: true }));
  window.handedOver = Promise.race([next(window, 'change'), next(window, 'drop')]);
  window.opened = next(viewer, 'map').then(() => viewer.settled());
}

export async function opening(table, on) {
  const ways = [
    ['drop a folder', FOLDERS, dropOn],
    ['choose a folder', CHOSEN_FOLDERS, chooseFolder],
    ['drop an MPQ', ARCHIVES, dropOn],
  ];
  for (const [name, inputs, handOver] of ways.filter(([name]) => table.wants(name))) {
    for (const { size, path } of inputs) {
      await scoped(async (scope) => {
        const [input, { url }] = [path(), await startServer(scope, WATCHED)];
        const tab = await openPage(scope, `${url}?map=cave#v=1&time=0`, {
          ...on,
          size: CANVAS,
          initScript: WATCHED.initScript,
        });
        await tab.viewer.settled();
        await tab.viewer.set({ time: 0 });
        await tab.evaluate(watchOpening);
        const start = performance.now();
        let browserMs;
        const figures = await timed(tab, async () => {
          await Promise.all([handOver(tab.page, input), tab.evaluate(async () => void (await handedOver))]);
          browserMs = performance.now() - start;
          await tab.evaluate(() => opened);
        });
        table.add(name, size, [{ ...figures, browserMs }]);
      });
    }
  }
}
