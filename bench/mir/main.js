// The Mir baseline: pixi.js and @pixi/tilemap, behind the few calls of realmview's API that the measures use.

import { settings, Tilemap } from '@pixi/tilemap';
import { Container, ImageSource, Rectangle, WebGLRenderer } from 'pixi.js';

const { prepared, view: firstView } = JSON.parse(new URLSearchParams(location.search).get('scene'));
settings.use32bitIndex = true;
// The shader tests for each page in turn.
settings.TEXTURES_PER_TILEMAP = prepared.pages;

/** @param {number} number */
async function loadPage(number) {
  const response = await fetch(`${prepared.root}${number}.png`);
  return new ImageSource({ resource: await createImageBitmap(await response.blob()), scaleMode: 'nearest' });
}

const renderer = new WebGLRenderer();
const [{ frames, bands }, pages] = await Promise.all([
  fetch(`${prepared.root}scene.json`).then((response) => response.json()),
  Promise.all(Array.from({ length: prepared.pages }, (_, number) => loadPage(number))),
  renderer.init({
    canvas: document.querySelector('canvas'),
    width: innerWidth,
    height: innerHeight,
    skipExtensionImports: true,
  }),
]);

const stage = new Container();
// A tilemap applies the root's own position twice.
const world = stage.addChild(new Container());
for (const band of bands) {
  const tilemap = world.addChild(new Tilemap(pages));
  // Otherwise every tile comes from the first page.
  tilemap.compositeParent = true;
  tilemap.blendMode = band.isAdditive ? 'add' : 'normal';
  for (const [nth, frame] of band.frames.entries()) {
    const [page, u, v, tileWidth, tileHeight, left, top] = frames[frame];
    tilemap.tile(page, band.lefts[nth] + left, band.tops[nth] + top, { u, v, tileWidth, tileHeight });
  }
}

const inView = new Rectangle(0, 0, innerWidth, innerHeight);
/** @type {Promise<void> | undefined} */
let nextFrame;

function draw() {
  nextFrame = undefined;
  world.position.set(-inView.x, -inView.y);
  for (const tilemap of world.children) tilemap.visible = tilemap.bounds.rectangle.intersects(inView);
  renderer.render(stage);
}

function redraw() {
  nextFrame ??= new Promise((resolve) => requestAnimationFrame(() => resolve(draw())));
  return nextFrame;
}

const viewer = {
  look({ center }) {
    inView.x = Math.round(center[0] - innerWidth / 2);
    inView.y = Math.round(center[1] - innerHeight / 2);
    redraw();
  },
  settled: async () => nextFrame,
};

viewer.look(firstView);
window.viewer = viewer;
