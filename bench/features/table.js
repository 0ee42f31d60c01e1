// The figures of one group, a row for each feature and size.

import { printRow, summary } from '../report.js';

const RUNS = 3;
/** What takes longer than this is run once. */
const SHORT_MS = 1500;

const megabytes = (label) => (values) => `${label} ${summary([Math.max(...values) / 1e6])} MB`;
const median =
  (label, unit = '') =>
  (values) =>
    `${label} ${summary(values)}${unit}`;

/** What a run can give besides its `ms`. */
const DETAILS = {
  cpuMs: median('CPU', ' ms'),
  mainMs: median('main thread', ' ms'),
  browserMs: median('before the page is told', ' ms'),
  draws: median('draws'),
  peakBytes: megabytes('peak'),
  wasmBytes: megabytes('wasm'),
  gpuBytes: megabytes('GPU'),
  bytesFetched: megabytes('fetched'),
};

export class Table {
  /** @param {RegExp} only The names of the rows to measure. */
  constructor(only) {
    this.wants = (name) => only.test(name);
  }

  /** @param {Record<string, number>[]} runs */
  add(name, size, runs) {
    const valuesOf = (key) => runs.map((run) => run[key]);
    const details = Object.entries(DETAILS).flatMap(([key, tell]) => (key in runs[0] ? tell(valuesOf(key)) : []));
    printRow(`  ${name}`, size, `${summary(valuesOf('ms'))} ms`, details.join(', '));
  }

  async repeat(name, size, run) {
    if (!this.wants(name)) return;
    const runs = [await run()];
    while (runs.length < RUNS && runs[0].ms < SHORT_MS) runs.push(await run());
    this.add(name, size, runs);
  }
}
