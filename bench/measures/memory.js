// GPU memory and draws, which are the same in every run.

import { alternate, open, settle } from '../sides.js';
import { YARDS } from '../terrain/grid.js';

const MB = 1e6;
/** From here a view straight down holds more than 5×5 tiles. */
const HIGH_YARDS = 3000;

/** Frames of sky are cheap, so tiles load sooner behind them. */
const skyward = ({ eye }) => ({ eye, target: [eye[0], eye[1] + 1, eye[2] + 100] });

/** A full turn on the spot. */
function turn({ eye, target }) {
  const [north, west] = [target[0] - eye[0], target[1] - eye[1]];
  const targets = [-1, 1].flatMap((sign) => [
    [eye[0] + sign * north, eye[1] + sign * west, target[2]],
    [eye[0] - sign * west, eye[1] + sign * north, target[2]],
  ]);
  return targets.map((target) => ({ eye, target }));
}

/** Down from over each corner of the camera's tile, which shows nearly all of its ring of tiles. */
function survey({ eye }) {
  const edges = (at) => [0.01, 0.99].map((part) => (Math.floor(at / YARDS.tile) + part) * YARDS.tile);
  return edges(eye[0]).flatMap((x) => edges(eye[1]).map((y) => ({ eye: [x, y, HIGH_YARDS], target: [x + 1, y, 0] })));
}

/** The most that a page holds in any of the views. */
async function mostMegabytes(page, views) {
  let most = 0;
  for (const view of views) most = Math.max(most, (await settle(page, 'look', view)).gpuBytes);
  return most / MB;
}

/**
 * three.js uploads a chunk only when it first comes into view, so it matters how much has been seen.
 * @param {import('../run.js').Bench} bench
 */
export const terrainMemory = (bench) =>
  alternate(bench, 1, async (side) => {
    const view = bench.scene.along(0);
    const page = await open(bench, side, { view: skyward(view) });
    const turned = await mostMegabytes(page, turn(view));
    const near = await mostMegabytes(page, survey(view));
    const figures = { 'GPU memory, 3×3 tiles, after a turn, MB': turned, 'GPU memory, 3×3 tiles, all seen, MB': near };
    if (bench.scene.hasFurtherTiles) {
      await settle(page, 'look', skyward(view));
      await settle(page, 'set', { viewDistance: 1066 });
      const far = await mostMegabytes(page, survey(view));
      figures['GPU memory, 5×5 tiles, all seen, MB'] = far;
      figures['GPU memory for each further tile, MB'] = (far - near) / (5 * 5 - 3 * 3);
    }
    await page.close();
    return figures;
  });

/** @param {import('../run.js').Bench} bench */
export const mirMemory = (bench) =>
  alternate(bench, 1, async (side) => {
    const { along, cells } = bench.scene;
    const page = await open(bench, side);
    const screens = (length, step) => Array.from({ length: Math.ceil(length / step) }, (_, nth) => (nth + 0.5) * step);
    const tour = screens(32 * cells, bench.size[1]).flatMap((y) =>
      screens(48 * cells, bench.size[0]).map((x) => ({ center: [x, y] })),
    );
    const figures = {
      'GPU memory, first screen, MB': await mostMegabytes(page, [along(0)]),
      'GPU memory, most on a tour of the whole map, MB': await mostMegabytes(page, tour),
    };
    await page.close();
    return figures;
  });

/** @param {import('../run.js').Bench} bench */
export const draws = (bench) =>
  alternate(bench, 1, async (side) => {
    const view = bench.scene.along(0);
    const page = await open(bench, side, { view: skyward(view) });
    const figures = {};
    for (const viewDistance of [533, 1066, 3200]) {
      await settle(page, 'look', skyward(view));
      const before = await settle(page, 'set', { viewDistance });
      const after = await settle(page, 'look', view);
      figures[`Draws at ${viewDistance} yards`] = (after.draws - before.draws) / (after.frames - before.frames);
    }
    await page.close();
    return figures;
  });
