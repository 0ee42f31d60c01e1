// A tab with the viewer in it, and what it holds and fetches.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITE } from '../../tests/browser/support/paths.js';
import { openViewer } from '../../tests/browser/support/tab.js';

export const CANVAS = [640, 360];

/** Runs in the page and in each worker. A wasm memory never shrinks, so its size is its peak. */
function watchWasmMemory() {
  const memories = [];
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...values) => {
      const made = await original(...values);
      memories.push((made.instance ?? made).exports.memory);
      return made;
    };
  }
  globalThis.wasmBytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
}

/** Options for a server and for a tab, with which `usage` works. */
export const WATCHED = {
  initScript: watchWasmMemory,
  faults: ['scripts/worker.js', 'scripts/tools-worker.js'].map((script) => ({
    match: script,
    body: `(${watchWasmMemory})();\n${readFileSync(join(SITE, script))}`,
  })),
};

/** What the tab holds now, and what it has fetched so far. */
export async function usage({ page, viewer, meter }) {
  const sizes = await Promise.all([page, ...page.workers()].map((place) => place.evaluate('wasmBytes()')));
  const [{ gpuBytes }, { bytesFetched }] = [await meter(), await viewer.stats()];
  return { wasmBytes: sizes.reduce((a, b) => a + b), gpuBytes, bytesFetched };
}

/** Gives `work` the part of a test's context that the tests' helpers clean up with. */
export async function scoped(work) {
  const cleanUps = [];
  try {
    return await work({ after: (cleanUp) => cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

export const withViewer = (options, work) =>
  scoped(async (scope) => work(await openViewer(scope, { size: CANVAS, ...WATCHED, ...options })));

/** How long `action` takes, with what the tab holds after it and fetches for it. */
export async function timed(tab, action) {
  const [before, start] = [await tab.viewer.stats(), performance.now()];
  await action();
  const [ms, after] = [performance.now() - start, await usage(tab)];
  return { ms, ...after, bytesFetched: after.bytesFetched - before.bytesFetched };
}
