// A script of its own, so that the viewer's download waits for nothing else of the page.

import { createViewer, isBackend } from './loader.js';

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('view'));
export const backend = new URLSearchParams(location.search).get('backend') ?? '';
export const starting = createViewer(canvas, isBackend(backend) ? backend : undefined);

// main.js shows the failure, and may run later than it happens.
starting.catch(() => {});
