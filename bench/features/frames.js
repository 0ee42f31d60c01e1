// The time of a frame, with the GPU finished, under each way of drawing.

import { MIR_MAPS, WORLDS } from './inputs.js';
import { CANVAS, usage, withViewer } from './tab.js';

const FRAMES = 3;
const CELL_PX = [48, 32];

/** Runs in the page. The camera shifts a little before each frame, as a still picture draws none. */
async function timeFrames(count) {
  const view = viewer.view();
  const frames = [];
  for (let nth = count; nth >= 0; nth--) {
    const shifted = ([x, ...rest], step) => [x + nth * step, ...rest];
    const [start, before] = [performance.now(), gpuMeter.read()];
    viewer.look(view.eye ? { eye: shifted(view.eye, 0.5) } : { center: shifted(view.center, 2 / view.zoom) });
    await viewer.settled();
    await gpuMeter.finish();
    const { frameMs, draws, frames: drawn } = gpuMeter.read();
    const each = (total) => total / Math.max(1, drawn - before.frames);
    frames.push({
      ms: each(performance.now() - start),
      mainMs: each(frameMs - before.frameMs),
      draws: each(draws - before.draws),
    });
  }
  // The first may have had to make pipelines.
  return frames.slice(1);
}

async function eachVariant(table, tab, size, variants) {
  const plain = await tab.viewer.settings();
  for (const [name, settings] of variants) {
    if (!table.wants(name)) continue;
    await tab.viewer.set(plain);
    await tab.viewer.set(settings);
    await tab.viewer.settled();
    const frames = await tab.evaluate(timeFrames, FRAMES);
    const { wasmBytes, gpuBytes } = await usage(tab);
    table.add(
      name,
      size,
      frames.map((frame) => ({ ...frame, wasmBytes, gpuBytes })),
    );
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
      await tab.viewer.set({ crowd: null });
      await tab.viewer.look(wholeMap(side));
      await eachVariant(table, tab, size, [['Mir, the whole map', {}]]);
    });
  }
}
