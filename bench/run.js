// Times realmview beside its baselines. README.md has the method.

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { NEEDS_SAMPLES, SITE } from '../tests/browser/support/paths.js';
import { startBrowser } from './browser.js';
import { Host } from './host.js';
import { decode } from './measures/decode.js';
import { empty } from './measures/empty.js';
import { flight } from './measures/flight.js';
import { frame } from './measures/frame.js';
import { download, load } from './measures/load.js';
import { draws, mirMemory, terrainMemory } from './measures/memory.js';
import { printFigures, printRow } from './report.js';
import { SCENES } from './scenes.js';
import { OUT, SIDES, serveCode, serveData } from './sides.js';

/**
 * @typedef {object} Bench
 * @property {import('playwright-core').Browser} browser
 * @property {Host} host
 * @property {any} scene One of `SCENES`, with its name.
 * @property {ReturnType<typeof serveData>} data
 * @property {'webgpu' | 'webgl2'} backend
 * @property {import('./sides.js').Side[]} sides
 * @property {number[]} size
 * @property {number} [rounds]
 */

/** Each gives the function that measures a scene, or nothing if it does not apply there. */
const MEASURES = {
  frame: () => frame,
  empty: ({ name }) => name === 'town' && empty,
  draws: ({ kind }) => kind === 'terrain' && draws,
  memory: ({ kind }) => (kind === 'mir' ? mirMemory : terrainMemory),
  decode: ({ kind }) => kind === 'terrain' && decode,
  load: () => load,
  flight: (scene) => scene.flight && flight,
  download: ({ needsSamples }) => !needsSamples && download,
};

const CHOICES = {
  measure: Object.keys(MEASURES),
  scene: Object.keys(SCENES),
  side: SIDES,
  backend: ['webgpu', 'webgl2'],
};
const USAGE = `Usage: node bench/run.js [options]
${Object.entries(CHOICES)
  .map(([name, choices]) => `  --${name} ${choices.join('|')}`)
  .join('\n')}
  --rounds N
  --size WIDTHxHEIGHT
The first three can be repeated; left out, they mean all. REALMVIEW_SITE names the site to measure.`;

function readOptions() {
  const list = (name) => ({ type: 'string', multiple: true, default: CHOICES[name] });
  const { values } = parseArgs({
    options: {
      measure: list('measure'),
      scene: list('scene'),
      side: list('side'),
      backend: { type: 'string', default: 'webgpu' },
      rounds: { type: 'string' },
      size: { type: 'string', default: '1280x720' },
      help: { type: 'boolean' },
    },
  });
  const isKnown = ([name, choices]) => [values[name]].flat().every((value) => choices.includes(value));
  const hasNumbers = /^[1-9]\d*x[1-9]\d*$/.test(values.size) && /^[1-9]\d*$/.test(values.rounds ?? '1');
  if (values.help || !hasNumbers || !Object.entries(CHOICES).every(isKnown)) {
    console.error(USAGE);
    process.exit(values.help ? 0 : 2);
  }
  return { ...values, size: values.size.split('x').map(Number), rounds: values.rounds && Number(values.rounds) };
}

const { backend, size, rounds, ...chosen } = readOptions();
const host = await Host.start();
host.add('/blank.html', () => Buffer.from('<!doctype html>'));
await serveCode(host);
const { browser, gpu } = await startBrowser(backend, `${host.url}/blank.html`);
try {
  console.log(`${SITE} on ${backend}, ${size.join('×')}, Chromium ${browser.version()}`);
  console.log(`CPU: ${cpus()[0].model}, ${cpus().length} cores\nGPU: ${gpu}`);
  console.log(`Medians, with the least and the most. Screenshots are in ${OUT}.`);
  for (const name of chosen.scene) {
    const scene = { name, ...SCENES[name] };
    const measures = chosen.measure.map((measure) => MEASURES[measure](scene)).filter(Boolean);
    if (measures.length === 0) continue;
    console.log();
    if (scene.needsSamples && NEEDS_SAMPLES.skip) {
      console.log(`${scene.title}: skipped, because ${NEEDS_SAMPLES.skip}`);
      continue;
    }
    printRow(scene.title, 'realmview', scene.baseline, 'baseline ÷ realmview');
    const bench = {
      browser,
      host,
      scene,
      data: serveData(host, scene, chosen.side),
      backend,
      size,
      rounds,
      sides: chosen.side,
    };
    for (const measure of measures) printFigures(await measure(bench));
  }
} finally {
  await browser.close();
  host.close();
}
