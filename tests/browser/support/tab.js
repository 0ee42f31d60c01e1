import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { browserOffering } from './chromium.js';
import { DEMO } from './paths.js';
import { Picture } from './picture.js';
import { startServer } from './server.js';

const GPU_METER = fileURLToPath(new URL('gpu-meter.js', import.meta.url));
const PATIENCE_MS = 90_000;

/** Browsers log GPU validation failures as mere warnings. Missing files and the software GPU's remarks are no faults. */
const isFault = (message) =>
  ['error', 'warning'].includes(message.type()) &&
  !/Failed to load resource|GPU stall due to ReadPixels|No available adapters|WebGL: CONTEXT_LOST_WEBGL: loseContext/.test(
    message.text(),
  );

/**
 * An empty tab in a browser that offers `backend`. A script error, a panic or a GPU validation message fails the test
 * when it ends, unless the test takes it out of `errors`.
 */
export async function openTab(t, { backend, browser, size = [320, 240], scale = 1, initScript, ...contextOptions }) {
  browser ??= await browserOffering(backend);
  const viewport = { width: size[0], height: size[1] };
  const context = await browser.newContext({ viewport, deviceScaleFactor: scale, ...contextOptions });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript({ path: GPU_METER });
  if (initScript) await context.addInitScript(initScript);
  const page = await context.newPage();

  const errors = [];
  // A panic leaves the viewer's promises pending for good, so calls give up at the first error.
  let giveUp;
  const firstError = new Promise((resolve) => {
    giveUp = resolve;
  });
  page.on('console', (message) => isFault(message) && errors.push(message.text()));
  page.on('pageerror', (error) => giveUp(errors.push(error.stack ?? error.message)));
  const evaluate = (code, argument) =>
    Promise.race([page.evaluate(code, argument), firstError.then(() => assert.fail(errors.join('\n')))]);
  // A hook that throws keeps later ones from cleaning up, so the verdict goes to the end of the line.
  t.after(async () => {
    await context.close();
    if (errors.length > 0) t.after(() => assert.fail(`the page reported:\n${errors.join('\n')}`));
  });

  const call = (name, ...values) => evaluate(([name, values]) => window.viewer[name](...values), [name, values]);
  const meter = () =>
    evaluate(async () => {
      await window.gpuMeter.finish();
      return window.gpuMeter.read();
    });

  return {
    page,
    errors,
    evaluate,
    /** `window.viewer`, with every method made asynchronous. */
    viewer: new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : call.bind(null, name)) }),
    /** Totals so far: `{draws, triangles, frames, frameMs, gpuBytes}`. */
    meter,
    /** How much those totals grow while `action` runs and the view settles. */
    async measure(action) {
      const before = await meter();
      await action();
      await call('settled');
      return Object.fromEntries(Object.entries(await meter()).map(([name, total]) => [name, total - before[name]]));
    },
    /** What is on screen once the view has settled. */
    async picture() {
      await call('settled');
      return Picture.decode(await page.screenshot());
    },
  };
}

/** The viewer alone on a canvas that fills the tab, settled on a map, with the clock frozen. */
export async function openViewer(t, { data = DEMO, faults, map, view, settings, settle = true, ...tabOptions }) {
  const server = await startServer(t, { data, faults });
  const tab = await openTab(t, tabOptions);
  await tab.page.goto(`${server.url}bare.html`);
  await tab.evaluate(async (backend) => {
    const { createViewer } = await import('/scripts/loader.js');
    window.viewer = await createViewer(document.querySelector('canvas'), backend);
  }, tabOptions.backend);
  await tab.viewer.open({ data: server.roots, map, view, settings: { time: 0, ...settings } });
  if (settle) await tab.viewer.settled();
  return { ...tab, server };
}
