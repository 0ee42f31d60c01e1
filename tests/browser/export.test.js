import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { validateBytes } from 'gltf-validator';
import { PNG } from 'pngjs';
import {
  BACKENDS,
  DEMO,
  describeBackends,
  distance,
  NEEDS_SAMPLES,
  openPage,
  openViewer,
  Picture,
  realmview,
  sample,
  startServer,
  temporaryFolder,
} from './support/index.js';

const [WIDTH, HEIGHT] = [150, 100];
const RANGE = [-20, 100];
const CELL_YARDS = 25 / 6;
const METRES_A_YARD = 0.9144;
const level = (x, y) => Math.round(30_000 + 28_000 * Math.sin(x / 17) * Math.cos(y / 23) + ((x * y) % 50));
const yards = (x, y) => RANGE[0] + ((RANGE[1] - RANGE[0]) * level(x, y)) / 65_535;

function run(...line) {
  const { status, stderr } = realmview(...line);
  assert.equal(status, 0, stderr);
}

/** A data root with the map Vale, on tiles 31 and 32 of row 32. */
function importVale(t) {
  const levels = Uint16Array.from({ length: WIDTH * HEIGHT }, (_, at) => level(at % WIDTH, Math.floor(at / WIDTH)));
  const folder = temporaryFolder(t, { 'vale.r16': levels });
  const root = join(folder, 'root');
  const layout = ['--size', `${WIDTH}x${HEIGHT}`, '--range', RANGE.join('..')];
  run('import', join(folder, 'vale.r16'), '--out', root, '--name', 'Vale', ...layout);
  return root;
}

/** Chooses in the panel's selects, presses Save and gives the download. */
async function save(page, choices) {
  for (const [label, option] of Object.entries(choices)) await page.getByLabel(label).selectOption({ label: option });
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#export').click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

async function openPanel(t, backend, data, query) {
  const server = await startServer(t, { data });
  const tab = await openPage(t, `${server.url}?data=${server.roots[0]}&${query}`, { backend, size: [660, 300] });
  await tab.viewer.set({ time: 0 });
  await tab.viewer.settled();
  await tab.page.locator('#exports summary').click();
  // Its contents show once their script has come.
  await tab.page.locator('#export').waitFor();
  return tab;
}

/** The model's JSON, and a reader of its accessors, once the Khronos validator has found nothing to say. */
async function validModel(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages, []);
  const end = 20 + bytes.readUInt32LE(12);
  const model = JSON.parse(bytes.subarray(20, end));
  const read = (index) => {
    const { bufferView, componentType } = model.accessors[index];
    const { byteOffset, byteLength } = model.bufferViews[bufferView];
    const { buffer } = new Uint8Array(bytes.subarray(end + 8 + byteOffset).subarray(0, byteLength));
    return new { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array }[componentType](buffer);
  };
  return { model, read };
}

describeBackends('exports', (backend) => {
  test('the panel saves the view of an imported map as it is on screen', async (t) => {
    const { page, viewer } = await openPanel(t, backend, importVale(t), '');
    assert.deepEqual(await viewer.problems(), []);
    const { name, bytes } = await save(page, { 'Save as': 'Screenshot' });
    const [saved, shown] = [bytes, await page.screenshot()].map((png) => Picture.decode(png).crop(400, 100, 200, 150));
    assert.equal(name, 'Vale-view.png');
    assert.ok(saved.distinctColours() > 100 && saved.agreement(shown, 1) > 0.99);
  });
});

// The other exports use no GPU, so one back end serves.
const [backend] = BACKENDS;

test('the panel exports an imported map, and leaves the view alone', async (t) => {
  const root = importVale(t);
  const { page, viewer, requested } = await openPanel(t, backend, root, '');
  await viewer.look({ eye: [-200, 300, 500], target: [-200, 300, 0] });
  const state = async () => [await viewer.view(), await viewer.settings()];
  const before = await state();
  assert.ok(!requested.some((path) => path.includes('tools')));

  const heights = await save(page, { 'Save as': 'Heights' });
  const { width, height, depth, data } = PNG.sync.read(heights.bytes, { skipRescale: true });
  assert.deepEqual([heights.name, width, height, depth], ['Vale-heights.png', WIDTH, HEIGHT, 16]);
  for (let at = 0; at < width * height; at++) {
    assert.ok(Math.abs(data[4 * at] - level(at % width, Math.floor(at / width))) <= 1);
  }
  assert.match(await page.locator('#export-status').textContent(), /Black is -20 yards and white is 100/);

  const picture = await save(page, { 'Save as': 'Map picture', Pixels: '1024' });
  const file = join(temporaryFolder(t), 'map.png');
  run('export', 'picture', root, '--size', '1024', '--out', file);
  assert.equal(Picture.decode(picture.bytes).agreement(Picture.read(file), 1), 1);

  const blend = await save(page, { 'Save as': 'Blend maps', Region: 'This tile' });
  assert.ok(blend.bytes.includes('31_32/alphas.png') && !blend.bytes.includes('32_32/'));

  const { model, read } = await validModel((await save(page, { 'Save as': 'glTF model' })).bytes);
  const [ground, sea] = model.meshes[0].primitives;
  assert.deepEqual([model.meshes.length, model.images.length, read(sea.attributes.POSITION)[1]], [1, 1, 0]);
  // The fourth corner of the first chunk's second row.
  const vertex = read(ground.attributes.POSITION).subarray(3 * 20, 3 * 21);
  const expected = [(3 - 64) * CELL_YARDS, yards(3, 1), (1 - 64) * CELL_YARDS].map((axis) => axis * METRES_A_YARD);
  assert.ok(distance(vertex, expected) < 0.001, `${vertex} for ${expected}`);
  assert.deepEqual(await state(), before);
});

test('the picture of terrain has the colours that the viewer draws', async (t) => {
  const data = importVale(t);
  // From this high, with a view this narrow, tile 31,32 fills the canvas as if drawn flat.
  const [middle, up] = [[-800 / 3, 800 / 3], 20_000];
  const view = { eye: [...middle, up], target: [...middle, 0], fov: (2 * Math.atan(800 / 3 / up) * 180) / Math.PI };
  const settings = { lod: 'high', layers: { fog: false, specular: false } };
  const { viewer, picture, evaluate } = await openViewer(t, { backend, data, view, settings, size: [256, 256] });
  const png = await evaluate(async () => {
    const { file } = await window.viewer.export({ kind: 'picture', tiles: [31, 32, 31, 32], size: 256 });
    return [...new Uint8Array(await file.arrayBuffer())];
  });
  const agreement = Picture.decode(Buffer.from(png)).agreement(await picture(), 20);
  assert.ok(agreement > 0.85, `${agreement}`);

  await assert.rejects(viewer.export({ kind: 'obj' }), /kind must be one of picture, heights/);
  await assert.rejects(viewer.export({ kind: 'picture', size: 1e12 }), /size must be from 64 to 10000/);
  await assert.rejects(viewer.export({ kind: 'gltf', tiles: [-1, 0, 1.5, 2] }), /whole numbers/);
  await assert.rejects(viewer.export({ kind: 'heights', tiles: [0, 0, 1, 1] }), /has no tile/);
});

test('the panel offers a Mir map as a picture of the whole', async (t) => {
  const { page, viewer } = await openPanel(t, backend, DEMO, 'map=cave');
  const before = await viewer.view();
  assert.deepEqual(await page.locator('#export-kind :enabled').allTextContents(), ['Screenshot', 'Map picture']);
  const { name, bytes } = await save(page, { 'Save as': 'Map picture', Pixels: '1024' });
  const picture = Picture.decode(bytes);
  assert.ok(name === 'cave.png' && picture.width > 512 && picture.width <= 1024 && picture.distinctColours() > 1000);
  assert.deepEqual(await viewer.view(), before);
  await assert.rejects(viewer.export({ kind: 'gltf' }), /only as a picture/);
});

test('a model of real tiles is valid, and its ground faces up', NEEDS_SAMPLES, async (t) => {
  const file = join(temporaryFolder(t), 'real.glb');
  run('export', 'gltf', sample('wow/jade-forest'), '--size', '256', '--out', file);
  const { model, read } = await validModel(readFileSync(file));
  assert.equal(model.meshes.length, 9);
  for (const { attributes, indices } of model.meshes.flatMap((mesh) => mesh.primitives)) {
    const [points, corners] = [read(attributes.POSITION), read(indices)];
    const edge = (at, to, axis) => points[3 * corners[at + to] + axis] - points[3 * corners[at] + axis];
    assert.ok(corners.every((_, at) => at % 3 || edge(at, 1, 2) * edge(at, 2, 0) > edge(at, 1, 0) * edge(at, 2, 2)));
  }
});
