// The main thread's longest task while tiles stream in, from Chromium's own trace.

import { alternate, open } from '../sides.js';

const SECONDS = 10;
const STEPS_A_SECOND = 60;
const CATEGORIES = ['disabled-by-default-devtools.timeline', 'blink.user_timing'];

/** Runs in the page. The camera keeps to the clock, however few frames the GPU manages. */
async function fly([views, stepsASecond]) {
  const { startTime } = performance.mark('take-off');
  for (let step = 0; step < views.length; step = Math.floor(((performance.now() - startTime) * stepsASecond) / 1e3)) {
    viewer.look(views[step]);
    await new Promise(requestAnimationFrame);
  }
  await viewer.settled();
}

/** @param {import('../run.js').Bench} bench */
export function flight(bench) {
  const steps = SECONDS * STEPS_A_SECOND;
  const views = Array.from({ length: steps }, (_, step) => bench.scene.flight(step / steps));
  return alternate(bench, bench.rounds ?? 1, async (side) => {
    const page = await open(bench, side, { view: views[0] });
    await bench.browser.startTracing(page, { categories: CATEGORIES });
    await page.evaluate(fly, [views, STEPS_A_SECOND]);
    const { traceEvents } = JSON.parse(await bench.browser.stopTracing());
    await page.close();
    const { pid, tid, ts } = traceEvents.find(({ name }) => name === 'take-off');
    const tasks = traceEvents.filter(
      (event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid && event.ts > ts,
    );
    const longest = (clock) => tasks.reduce((most, task) => Math.max(most, task[clock] ?? 0), 0) / 1e3;
    return {
      'Longest main-thread task, CPU ms': longest('tdur'),
      'Longest main-thread task, elapsed ms': longest('dur'),
      'Tasks over 8 ms of CPU': tasks.filter(({ tdur }) => tdur > 8000).length,
    };
  });
}
