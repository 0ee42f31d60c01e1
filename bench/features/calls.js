// The API: the calls that show or ask, and those that run in the tools worker.

import { wholeMap } from './frames.js';
import { MIR_MAPS, WORLDS } from './inputs.js';
import { CHECKS, EXPORTS } from './jobs.js';
import { CANVAS, timed, withViewer } from './tab.js';

const PICKS = 100;

/** Runs in the page. */
async function pickAllOver([count, [width, height]]) {
  for (let nth = 0; nth < count; nth++) await viewer.pick(((nth * 0.618) % 1) * width, ((nth + 0.5) / count) * height);
}

export async function viewing(table, on) {
  const maps = [...WORLDS.map((input) => ['island', input]), ...MIR_MAPS.map((input) => ['town', input])];
  for (const [map, { size, side, path }] of maps) {
    const view = side && { center: [2880, 1920], zoom: 1 };
    await withViewer({ ...on, data: path(), map, view }, async (tab) => {
      const { viewer, evaluate } = tab;
      const row = async (name, action) =>
        table.wants(name) && table.add(name, size, [await timed(tab, () => action().then(() => viewer.settled()))]);
      await row('open', () => viewer.open({ map, view }));
      await row(`pick, ${PICKS} times`, () => evaluate(pickAllOver, [PICKS, CANVAS]));
      await row('capture', () => evaluate(async () => void (await window.viewer.capture())));
      await row('overviewImage', () => evaluate(async () => void (await window.viewer.overviewImage())));
      if (side) return row('zoom out to the whole map', () => viewer.look(wholeMap(side)));
      await row('see 3200 yards', () => viewer.set({ viewDistance: 3200 }));
      await row(`pick, ${PICKS} times, at 3200 yards`, () => evaluate(pickAllOver, [PICKS, CANVAS]));
    });
  }
}

export async function tools(table, on) {
  for (const { name, size, path, map, request } of [...CHECKS, ...EXPORTS].filter(({ name }) => table.wants(name))) {
    await withViewer({ ...on, data: path(), map, size: [64, 64] }, async (tab) => {
      const work = async (request) => void (await (request ? viewer.export(request) : viewer.check()));
      table.add(name, size, [await timed(tab, () => tab.evaluate(work, request))]);
    });
  }
}
