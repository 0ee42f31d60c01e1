// An ADT's time in its worker, from the arrival of its bytes until the result has been posted.

import { alternatePages, open, settle } from '../sides.js';

/** Drawing would compete for the cores. */
const TINY = [64, 36];

/** Runs in a worker. A lock lets one decode at a time, and leaves the page time to take its result. */
function timeDecoding() {
  self.decodeTimes = [];
  let running;
  const { arrayBuffer } = Response.prototype;
  Response.prototype.arrayBuffer = async function () {
    const bytes = await arrayBuffer.call(this);
    if (!this.url.endsWith('.adt') || !this.ok) return bytes;
    const release = await new Promise((held) => navigator.locks.request('decoding', () => new Promise(held)));
    running = { release, since: performance.now() };
    return bytes;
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
    if (times.flat().length === 0) throw new Error('no worker read an ADT through Response.arrayBuffer');
    return { 'Decoding an ADT, ms': times.flat() };
  });
}
