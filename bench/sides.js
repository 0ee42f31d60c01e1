// The two sides of a comparison. Each is a page that sets `window.viewer`.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { DEMO, mustExist, PROGRAM, SITE, WORKSPACE } from '../tests/browser/support/paths.js';
import { formatHash } from '../www/scripts/link.js';
import { prepare } from './mir/prepare.js';

export const OUT = join(WORKSPACE, 'target/bench');
const BASELINES = join(OUT, 'baselines');
const GPU_METER = join(WORKSPACE, 'tests/browser/support/gpu-meter.js');
const BASELINE_PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>
<canvas style="position:fixed;inset:0"></canvas>`;

/** @typedef {'ours' | 'baseline'} Side */
export const SIDES = ['ours', 'baseline'];

/** @param {import('./host.js').Host} host */
export async function serveCode(host) {
  mustExist(join(SITE, 'index.html'), 'run `cargo xtask build`, and set REALMVIEW_SITE to dist');
  mkdirSync(BASELINES, { recursive: true });
  await build({
    absWorkingDir: join(WORKSPACE, 'bench'),
    entryPoints: ['terrain/main.js', 'terrain/decoder.js', 'mir/main.js'],
    outbase: '.',
    outdir: BASELINES,
    bundle: true,
    // @wowserhq/io tries it, and does without.
    external: ['fs'],
    minify: true,
    format: 'esm',
  });
  for (const kind of ['terrain', 'mir']) writeFileSync(join(BASELINES, kind, 'index.html'), BASELINE_PAGE);
  host.addFolder('/', SITE);
  host.addFolder('/baselines/', BASELINES);
}

/**
 * Gives the addresses of the scene's own files and, for Mir, of what is prepared from them for the baseline.
 * @param {import('./host.js').Host} host
 * @param {{name: string, kind: string, folder: string, map: string}} scene
 * @param {Side[]} sides
 */
export function serveData(host, { name, kind, folder, map }, sides) {
  const data = { root: folder === DEMO ? '/data/' : `/data/${name}/` };
  if (folder !== DEMO) {
    const index = join(OUT, `${name}-index.json`);
    execFileSync(PROGRAM, ['index', folder, '--out', index], { stdio: 'pipe' });
    host.addFolder(data.root, folder);
    host.add(`${data.root}realmview.json`, () => readFileSync(index));
  }
  if (kind === 'mir' && sides.includes('baseline')) {
    const out = join(OUT, 'prepared', name);
    data.prepared = { root: `/prepared/${name}/`, pages: prepare(folder, map, out) };
    host.addFolder(data.prepared.root, out);
  }
  return data;
}

function address(side, { scene, data, backend }, view, settings) {
  const { kind, map } = scene;
  if (side === 'baseline') {
    return `/baselines/${kind}/?${new URLSearchParams({ scene: JSON.stringify({ ...data, map, view, settings }) })}`;
  }
  const query = new URLSearchParams({
    panel: '0',
    backend,
    map,
    ...(scene.folder === DEMO ? {} : { data: data.root }),
  });
  return `/?${query}${formatHash({ view, settings: Object.entries({ ...settings, time: 0 }) })}`;
}

/**
 * An empty tab with the meter, and a cache of its own.
 * @param {import('./run.js').Bench} bench
 * @param {Side} side
 */
export async function newPage(bench, side, size = bench.size) {
  const page = await bench.browser.newPage({ viewport: { width: size[0], height: size[1] } });
  page.setDefaultTimeout(600_000);
  page.on('pageerror', (error) => {
    throw new Error(`${side}: ${error.stack}`);
  });
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type()) && !/404|GPU stall/.test(message.text()))
      console.error(`${side}: ${message.text()}`);
  });
  await page.addInitScript({ path: GPU_METER });
  return page;
}

/**
 * Opens a side on a cold cache, and waits until its first view has loaded.
 * @param {import('./run.js').Bench} bench
 * @param {Side} side
 * @param {{size?: number[], view?: object, initScript?: () => void}} [options]
 */
export async function open(bench, side, { size = bench.size, view = bench.scene.along(0), initScript } = {}) {
  const page = await newPage(bench, side, size);
  if (initScript) await page.addInitScript(initScript);
  await page.goto(bench.host.url + address(side, bench, view, bench.scene.settings), { waitUntil: 'commit' });
  await page.waitForFunction(() => window.viewer, null, { polling: 50 });
  await settle(page);
  return page;
}

/**
 * Makes a call, if any, and waits for its picture. Gives the meter's totals.
 * @param {import('playwright-core').Page} page
 * @param {string} [call]
 * @param {object} [argument]
 */
export const settle = (page, call, argument) =>
  page.evaluate(
    async ([call, argument]) => {
      if (call) await viewer[call](argument);
      await viewer.settled();
      await gpuMeter.finish();
      return gpuMeter.read();
    },
    [call, argument],
  );

/**
 * Runs `measure` for each side in turn, a number of times. Gives `{figure: {ours: [], baseline: []}}`.
 * @param {import('./run.js').Bench} bench
 * @param {number} rounds
 * @param {(side: Side, round: number) => Promise<Record<string, number | number[]>>} measure
 */
export async function alternate({ sides }, rounds, measure) {
  const figures = {};
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 ? sides.toReversed() : sides) {
      for (const [name, values] of Object.entries(await measure(side, round))) {
        figures[name] ??= { ours: [], baseline: [] };
        figures[name][side].push(...[values].flat());
      }
    }
  }
  return figures;
}

/**
 * As `alternate`, with one page a side that stays open throughout.
 * @param {import('./run.js').Bench} bench
 * @param {number} rounds
 * @param {(side: Side) => Promise<import('playwright-core').Page>} prepare
 * @param {(page: import('playwright-core').Page, round: number) => Promise<Record<string, number | number[]>>} measure
 */
export async function alternatePages(bench, rounds, prepare, measure) {
  const pages = {};
  for (const side of bench.sides) pages[side] = await prepare(side);
  const figures = await alternate(bench, rounds, (side, round) => measure(pages[side], round));
  for (const page of Object.values(pages)) await page.close();
  return figures;
}
