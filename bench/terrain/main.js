// The terrain baseline: three.js and @wowserhq/format, behind the few calls of realmview's API that the measures use.

import { Map as Wdt } from '@wowserhq/format';
import * as THREE from 'three';
import { tilesAround } from './grid.js';
import { skyMaterial, viewDistance } from './materials.js';
import { dispose, stillMesh, tileMeshes } from './tile.js';

const { root, map, view: firstView, settings } = JSON.parse(new URLSearchParams(location.search).get('scene'));
const mapPath = `${root}world/maps/${map}/${map}`;
const wdtFile = fetch(`${mapPath}.wdt`).then((response) => response.arrayBuffer());
const idleWorkers = Array.from(
  { length: 3 },
  () => new Worker(new URL('decoder.js', import.meta.url), { type: 'module' }),
);

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') });
renderer.setSize(innerWidth, innerHeight);
// Near to far, so that hidden ground is never shaded.
renderer.setOpaqueSort((a, b) => a.renderOrder - b.renderOrder || a.z - b.z);
const camera = new THREE.PerspectiveCamera(55, innerWidth / innerHeight, 1, 8000);
camera.up.set(0, 0, 1);
const scene = new THREE.Scene();
scene.matrixWorldAutoUpdate = false;
const wholeScreen = new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
const sky = stillMesh(new THREE.BufferGeometry().setAttribute('position', wholeScreen), skyMaterial);
scene.add(Object.assign(sky, { frustumCulled: false, renderOrder: 1 }));

const wdt = new Wdt().load(await wdtFile);
/** @type {Map<string, {group: THREE.Group, state: 'queued' | 'loading' | 'done'}>} */
const tiles = new Map();
/** @type {(() => void)[]} */
const waiting = [];
let isFrameRequested = false;

function draw() {
  isFrameRequested = false;
  const { x, y } = camera.position;
  for (const { group } of tiles.values()) {
    for (const mesh of group.children) {
      const { center, radius } = mesh.geometry.boundingSphere;
      mesh.visible = (center.x - x) ** 2 + (center.y - y) ** 2 < (viewDistance.value + radius) ** 2;
    }
  }
  renderer.render(scene, camera);
  if ([...tiles.values()].every(({ state }) => state === 'done')) for (const resolve of waiting.splice(0)) resolve();
}

function redraw() {
  if (!isFrameRequested) requestAnimationFrame(draw);
  isFrameRequested = true;
}

async function load(name, tile, worker) {
  tile.state = 'loading';
  worker.postMessage({ url: `${mapPath}_${name}.adt`, splatDepth: wdt.layerSplatDepth });
  const { data } = await new Promise((resolve) => worker.addEventListener('message', resolve, { once: true }));
  if (data) tile.group.add(...(await tileMeshes(data, root)));
  tile.state = 'done';
  idleWorkers.push(worker);
  startLoads();
  redraw();
}

function startLoads() {
  for (const [name, tile] of tiles) {
    if (tile.state === 'queued' && idleWorkers.length > 0) load(name, tile, idleWorkers.pop());
    // The ground under the camera has the link to itself.
    if (tile.state !== 'done' && tile === tiles.values().next().value) return;
  }
}

/** @param {string} name */
function drop(name) {
  const { group } = tiles.get(name);
  group.removeFromParent().children.forEach(dispose);
  tiles.delete(name);
}

function stream() {
  const wanted = tilesAround(camera.position, viewDistance.value)
    .filter(([column, row]) => wdt.availableAreas[row * 64 + column])
    .map((tile) => tile.join('_'));
  for (const name of tiles.keys()) if (!wanted.includes(name)) drop(name);
  for (const name of wanted.filter((name) => !tiles.has(name))) {
    tiles.set(name, { group: new THREE.Group(), state: 'queued' });
    scene.add(tiles.get(name).group);
  }
  startLoads();
  redraw();
}

const viewer = {
  look({ eye, target }) {
    camera.position.set(...eye);
    camera.lookAt(...target);
    stream();
  },
  set(changes) {
    viewDistance.value = changes.viewDistance;
    stream();
  },
  reload() {
    for (const name of tiles.keys()) drop(name);
    stream();
  },
  settled: () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      redraw();
    }),
};

viewDistance.value = settings.viewDistance;
viewer.look(firstView);
window.viewer = viewer;
