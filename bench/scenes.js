// What is looked at. `along(t)` is the camera's path, from 0 to 1, and starts at the view of the screenshots.

import { DEMO, sample } from '../tests/browser/support/paths.js';

const moved = (point, by, t) => point.map((value, axis) => value + by[axis] * t);

/** The camera moves by `by`, and what it looks at by `turn` besides. */
const glide = (eye, target, by, turn) => (t) => ({
  eye: moved(eye, by, t),
  target: moved(moved(target, by, t), turn, t),
});

const terrain = { kind: 'terrain', baseline: 'three.js', settings: { viewDistance: 533 } };

/** The baseline draws the map alone. */
const mir = { kind: 'mir', baseline: 'pixi.js', settings: { 'layers.actors': false, 'overlays.portals': false } };

const scroll = (center, by) => (t) => ({ center: moved(center, by, t).map(Math.round), zoom: 1 });

export const SCENES = {
  jade: {
    ...terrain,
    title: 'Jade Forest',
    needsSamples: true,
    folder: sample('wow/jade-forest'),
    map: 'jadeforest',
    // On the middle tile of the 3×3.
    along: glide([-420, -2700, 130], [-100, -2950, 10], [60, -40, -15], [0, -120, 0]),
  },
  island: {
    ...terrain,
    title: 'Demo island',
    folder: DEMO,
    map: 'island',
    hasFurtherTiles: true,
    along: glide([-400, -300, 170], [-100, -200, 90], [120, 40, 0], [0, 120, 0]),
    flight: glide([-1500, -300, 330], [-1200, -240, 200], [3000, 600, 0], [0, 0, 0]),
  },
  town: { ...mir, title: 'Demo town', folder: DEMO, map: 'town', cells: 106, along: scroll([2952, 1712], [480, 240]) },
  d717: {
    ...mir,
    title: 'Mir 2 dungeon D717',
    needsSamples: true,
    folder: sample('mir/crystal'),
    map: 'D717',
    cells: 100,
    along: scroll([2323, 651], [480, 240]),
  },
};
