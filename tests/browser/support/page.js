import { openTab } from './tab.js';

/** The real page at `url`, once `window.viewer` is set. `requested` holds every path asked for, by workers too. */
export async function openPage(t, url, { size = [720, 480], ...tabOptions }) {
  const tab = await openTab(t, { size, ...tabOptions });
  const requested = [];
  tab.page.context().on('request', (request) => requested.push(new URL(request.url()).pathname));
  await tab.page.goto(url);
  await tab.page.waitForFunction(() => window.viewer || document.querySelector('#curtain.failed'));
  return { ...tab, requested };
}

/** Drops files or folders on the page, as from a file manager. */
export async function dropOn(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
  const sheet = page.locator('#drop-target');
  await send('dragEnter');
  await send('dragOver');
  await sheet.waitFor();
  await send('dragOver');
  await send('drop');
  await sheet.waitFor({ state: 'hidden' });
}
