// What the terrain tests share: views, where a place lands on the canvas, and plain textures.

import assert from 'node:assert/strict';
import { temporaryFolder } from './folders.js';
import { distance } from './picture.js';
import { openViewer } from './tab.js';
import { blp, CHUNK } from './terrain-files.js';

export const SIZE = [320, 240];

export const COLOURS = { red: [200, 40, 40], green: [40, 200, 40], blue: [40, 40, 200], yellow: [200, 200, 40] };
export const texture = (name) => `tileset/${name}.blp`;
/** A plain texture for each of `COLOURS`. */
export const TEXTURES = Object.fromEntries(
  Object.entries(COLOURS).map(([name, colour]) => [texture(name), blp([...colour, 255])]),
);
export const painted = (name) => ({ layers: [{ texture: texture(name) }] });

/** Settings under which the ground has exactly its textures' colours. */
export const UNLIT = { layers: { lighting: false, specular: false, fog: false } };

export const world = (east, south, up = 0) => [-south, -east, up];
/** The middle of a chunk of tile 32,32, as `[east, south]`. */
export const middleOf = (column, row) => [(column + 0.5) * CHUNK, (row + 0.5) * CHUNK];

/** Straight down on a place, with `yards` of level ground between the canvas's top and bottom. */
export function above([east, south, up = 0], yards, fov = 40) {
  const rise = yards / 2 / Math.tan((fov * Math.PI) / 360);
  return { eye: world(east, south, up + rise), target: world(east, south, up), fov };
}

export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
export const minus = (a, b) => a.map((part, axis) => part - b[axis]);
export const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** A pinhole camera, worked out apart from the viewer's. */
export function lens({ eye, target, fov }, [width, height] = SIZE) {
  const forward = unit(minus(target, eye));
  const right = Math.abs(forward[2]) === 1 ? [0, -1, 0] : unit(cross(forward, [0, 0, 1]));
  const down = cross(forward, right);
  const focalPx = height / 2 / Math.tan((fov * Math.PI) / 360);
  return {
    pixelOf(east, south, up = 0) {
      const offset = minus(world(east, south, up), eye);
      const scale = focalPx / dot(offset, forward);
      return [width / 2 + dot(offset, right) * scale, height / 2 + dot(offset, down) * scale];
    },
    /** Through the pixel's centre. */
    ray(x, y) {
      const [across, below] = [x + 0.5 - width / 2, y + 0.5 - height / 2];
      return unit(forward.map((part, axis) => part * focalPx + right[axis] * across + down[axis] * below));
    },
  };
}

/** The viewer on `files` and the plain textures. `shot` changes view and settings, and gives the picture. */
export async function openTerrain(t, files, options) {
  const tab = await openViewer(t, { data: temporaryFolder(t, { ...TEXTURES, ...files }), size: SIZE, ...options });
  const initial = await tab.viewer.settings();
  /** `settings` hold for this picture alone. Its `of(east, south, up)` is the colour at that place. */
  async function shot(view, settings = {}) {
    await tab.evaluate(
      ([view, ...changes]) => {
        for (const change of changes) window.viewer.set(change);
        window.viewer.look(view);
      },
      [view, initial, settings],
    );
    const picture = await tab.picture();
    const { pixelOf } = lens(view, [picture.width, picture.height]);
    return Object.assign(picture, { of: (...place) => picture.at(...pixelOf(...place)) });
  }
  return { ...tab, shot };
}

export function assertColour(actual, expected, what = 'the colour', levels = 3) {
  assert.ok(distance(actual, expected) <= levels, `${what} is ${actual}, not ${expected.map(Math.round)}`);
}

export function assertApart(one, other, what, levels = 20) {
  assert.ok(distance(one, other) >= levels, `${what}: ${one} and ${other} are too alike`);
}

export function assertAgreement(one, other, { levels, share }, what = 'the pictures') {
  const agreed = one.agreement(other, levels);
  assert.ok(agreed >= share, `${what}: only ${(agreed * 100).toFixed(2)}% of pixels are within ${levels} levels`);
}
