// A frame's cost while the camera moves over ground that has loaded.

import { join } from 'node:path';
import { Picture } from '../../tests/browser/support/picture.js';
import { alternatePages, OUT, open, settle } from '../sides.js';

const STEPS = { terrain: 4, mir: 40 };
const ROUNDS = { terrain: 3, mir: 7 };
export const [WHOLE, CPU] = ['Whole frame, ms', 'CPU of the whole browser a frame, ms'];

/**
 * Runs in the page. A frame lasts from the start of its animation frame until the GPU has finished it.
 * @param {object[]} views
 */
export async function timeFrames(views) {
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  const before = gpuMeter.read();
  let [wholeMs, callsMs] = [0, 0];
  for (const view of views) {
    const { frames } = gpuMeter.read();
    const started = nextFrame();
    const called = performance.now();
    viewer.look(view);
    callsMs += performance.now() - called;
    for (let waits = 0; gpuMeter.read().frames === frames; waits++) {
      if (waits > 10_000) throw new Error(`no frame was drawn for ${JSON.stringify(view)}`);
      await nextFrame();
    }
    await gpuMeter.finish();
    wholeMs += performance.now() - (await started);
  }
  const after = gpuMeter.read();
  const each = (total) => total / views.length;
  return {
    'Whole frame, ms': each(wholeMs),
    'Main thread a frame, ms': each(after.frameMs - before.frameMs + callsMs),
    'Draws a frame': (after.draws - before.draws) / (after.frames - before.frames),
    'Triangles a frame': (after.triangles - before.triangles) / (after.frames - before.frames),
  };
}

/**
 * @param {import('../run.js').Bench} bench
 * @param {import('playwright-core').Page} page
 * @param {object[]} views
 */
export async function timePass({ browser }, page, views) {
  const session = await browser.newBrowserCDPSession();
  async function cpuMs() {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.reduce((total, { cpuTime }) => total + cpuTime * 1e3, 0);
  }
  const before = await cpuMs();
  const figures = await page.evaluate(timeFrames, views);
  figures[CPU] = ((await cpuMs()) - before) / views.length;
  await session.detach();
  return figures;
}

/** @param {import('../run.js').Bench} bench */
export function frame(bench) {
  const { scene } = bench;
  const steps = STEPS[scene.kind];
  const path = Array.from({ length: steps + 1 }, (_, step) => scene.along(step / steps));
  async function prepare(side) {
    const page = await open(bench, side);
    const picture = Picture.decode(await page.screenshot({ path: join(OUT, `${scene.name}-${side}.png`) }));
    if (picture.distinctColours() < 20) throw new Error(`${side} drew a blank picture`);
    // One untimed pass compiles, loads and uploads all that the path needs.
    await page.evaluate(timeFrames, path.slice(1));
    await settle(page);
    return page;
  }
  return alternatePages(bench, bench.rounds ?? ROUNDS[scene.kind], prepare, (page, round) =>
    timePass(bench, page, (round % 2 ? path : path.toReversed()).slice(1)),
  );
}
