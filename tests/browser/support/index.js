// All that a browser test needs. See docs/contributing.md.

import { after, describe } from 'node:test';
import { closeBrowsers } from './chromium.js';

export { filesIn, temporaryFolder } from './folders.js';
export { repeatIsland, repeatTown } from './large-worlds.js';
export { dropOn, openPage } from './page.js';
export { DEMO, NEEDS_RELEASE, NEEDS_SAMPLES, SITE, sample } from './paths.js';
export { distance, Picture } from './picture.js';
export { realmview, realmviewServe } from './program.js';
export { gate, startServer } from './server.js';
export { openTab, openViewer } from './tab.js';

export const BACKENDS = process.env.REALMVIEW_BACKEND ? [process.env.REALMVIEW_BACKEND] : ['webgpu', 'webgl2'];

/** Declares the tests of `body(backend)` once for each back end. */
export function describeBackends(name, body) {
  for (const backend of BACKENDS) describe(`${name} on ${backend}`, { timeout: 900_000 }, () => body(backend));
}

after(closeBrowsers);
