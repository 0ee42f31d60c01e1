// The time of a frame, with the GPU finished, under each way of drawing.

import { timeFrames } from '../measures/frame.js';
import { MIR_MAPS, WORLDS } from './inputs.js';
import { CANVAS, usage, withViewer } from './tab.js';

const CELL_PX = [48, 32];

/** A still picture draws no frame, so the camera steps aside and back. Terrain frames are the slow ones. */
function stepsFrom({ eye, center, zoom }) {
  const shifted = ([x, ...rest], step) => [x + step, ...rest];
  if (eye) return [{ eye: shifted(eye, 0.5) }, { eye }];
  return Array.from({ length: 6 }, (_, nth) => ({ center: shifted(center, nth % 2 ? 0 : 2 / zoom) }));
}

async function eachVariant(table, tab, size, variants) {
  const [plain, steps] = [await tab.viewer.settings(), stepsFrom(await tab.viewer.view())];
  for (const [name, settings] of variants.filter(([name]) => table.wants(name))) {
    await tab.evaluate((changes) => changes.map((change) => viewer.set(change)), [plain, settings]);
    await tab.viewer.settled();
    const { bytesFetched, ...held } = await usage(tab);
    const runs = [];
    for (const step of steps) {
      const frame = await tab.evaluate(timeFrames, [step]);
      const [ms, mainMs] = [frame['Whole frame, ms'], frame['Main thread a frame, ms']];
      runs.push({ ms, mainMs, draws: frame['Draws a frame'], ...held });
    }
    table.add(name, size, runs);
  }
}

/** Every blend mode and overlay that the scene declares, after the plain picture. */
async function declaredVariants(viewer, scene) {
  const controls = await viewer.controls();
  const blend = controls.find(({ name }) => name === 'blend');
  const overlays = controls.filter((control) => control.name.startsWith('overlays.') && !control.default);
  return [
    [scene, {}],
    ...blend.options.filter((mode) => mode !== blend.default).map((mode) => [`${scene}, ${mode}`, { blend: mode }]),
    ...overlays.map(({ name }) => [`${scene}, ${name}`, { overlays: { [name.split('.')[1]]: true } }]),
    [`${scene}, wireframe`, { wireframe: true }],
  ];
}

export async function terrainFrames(table, on) {
  const [usual, large] = WORLDS;
  const more = [
    ['terrain, live water', { water: 'live' }],
    ['terrain, markers', { layers: { markers: true } }],
  ];
  for (const [{ size, path }, viewDistance] of [
    [usual, 533],
    [large, 3200],
  ]) {
    await withViewer({ ...on, data: path(), settings: { viewDistance } }, async (tab) => {
      const variants = [...(await declaredVariants(tab.viewer, 'terrain')), ...more];
      await eachVariant(table, tab, `${size}, ${viewDistance} yards`, variants);
    });
  }
}

export const wholeMap = (side) => ({
  center: CELL_PX.map((px) => (side * px) / 2),
  zoom: Math.min(...CELL_PX.map((px, axis) => CANVAS[axis] / (side * px))),
});

export async function mirFrames(table, on) {
  for (const [{ size, side, path }, crowd] of [
    [MIR_MAPS[0], 500],
    [MIR_MAPS[1], 5000],
  ]) {
    const view = { center: CELL_PX.map((px) => 60 * px), zoom: 1 };
    await withViewer({ ...on, data: path(), map: 'town', view }, async (tab) => {
      await eachVariant(table, tab, size, [
        ...(await declaredVariants(tab.viewer, 'Mir')),
        ['Mir, night', { hour: 0 }],
      ]);
      await tab.viewer.set({ hour: 12 });
      await eachVariant(table, tab, `${crowd} actors`, [['Mir, a crowd', { crowd }]]);
      if (!table.wants('Mir, the whole map')) return;
      await tab.viewer.set({ crowd: null });
      await tab.viewer.look(wholeMap(side));
      await eachVariant(table, tab, size, [['Mir, the whole map', {}]]);
    });
  }
}
