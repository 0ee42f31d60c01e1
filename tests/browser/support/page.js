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
