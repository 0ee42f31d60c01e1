// An ADT's time in its worker, from the arrival of its bytes until the result has been posted.

import { alternatePages, open, settle } from '../sides.js';

/** Drawing would compete for the cores. */
const TINY = [64, 36];

/** Runs in a worker. A lock lets one decode at a time, and leaves the page time to take its result. */
function timeDecoding() {
  self.decodeTimes = [];
  let running;
  async function takeTurn() {
    const release = await new Promise((held) => navigator.locks.request('decoding', () => new Promise(held)));
    running = { release, since: performance.now() };
  }
  const { fetch } = self;
  self.fetch = async (...request) => {
    const response = await fetch(...request);
    if (!response.url.endsWith('.adt') || !response.ok) return response;
    const bytes = await response.arrayBuffer();
    // Whichever way the body is read, the clock starts as it ends.
    const source = {
      start: (stream) => stream.enqueue(new Uint8Array(bytes)),
      pull: (stream) => takeTurn().then(() => stream.close()),
    };
    return Object.defineProperties(response, {
      arrayBuffer: { value: () => takeTurn().then(() => bytes) },
      body: { value: new ReadableStream(source, { highWaterMark: 0 }) },
    });
  };
  const { postMessage } = self;
  self.postMessage = (...message) => {
    postMessage(...message);
    if (!running) return;
    self.decodeTimes.push(performance.now() - running.since);
    setTimeout(running.release, 100);
    running = undefined;
  };
}

/** @param {import('../run.js').Bench} bench */
export function decode(bench) {
  async function prepare(side) {
    const page = await open(bench, side, { size: TINY });
    await Promise.all(page.workers().map((worker) => worker.evaluate(timeDecoding)));
    return page;
  }
  return alternatePages(bench, bench.rounds ?? 2, prepare, async (page) => {
    await settle(page, 'reload');
    const times = await Promise.all(page.workers().map((worker) => worker.evaluate(() => decodeTimes.splice(0))));
    if (times.flat().length === 0) throw new Error('no worker fetched an ADT');
    return { 'Decoding an ADT, ms': times.flat() };
  });
}
