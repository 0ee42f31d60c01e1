// A first visit over a slow link, judged by the frames that reach the canvas.

import { alternate, open } from '../sides.js';

const LINK = { bitsASecond: 20e6, latencyMs: 40 };
const CODE = /\.(html|css|js|wasm)$/;

/** Runs in the page, before its scripts: keeps a copy of each frame, with the time at which the GPU finished it. */
function keepFrames() {
  window.keptFrames = [];
  const schedule = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) =>
    schedule((time) => {
      const before = gpuMeter.read();
      callback(time);
      const after = gpuMeter.read();
      if (after.draws === before.draws) return;
      const finished = gpuMeter.finish().then(() => performance.now());
      const picture = createImageBitmap(document.querySelector('canvas#view') ?? document.querySelector('canvas'));
      keptFrames.push({ triangles: after.triangles - before.triangles, finished, picture });
    });
}

/** Runs in the page: compares every fourth pixel of each frame, across and down, with the last frame's. */
async function judgeFrames() {
  const [width, height] = [innerWidth >> 2, innerHeight >> 2];
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.imageSmoothingEnabled = false;
  const pixelsOf = async ({ picture }) => {
    context.clearRect(0, 0, width, height);
    context.drawImage(await picture, 0, 0, width, height);
    return context.getImageData(0, 0, width, height).data;
  };
  const last = await pixelsOf(keptFrames.at(-1));
  if (new Set(new Uint32Array(last.buffer)).size < 100) throw new Error('the last frame is blank');
  const shareWithin = (pixels, levels, from) => {
    let near = 0;
    for (let at = from; at < last.length; at += 4) {
      near += Number([0, 1, 2].every((channel) => Math.abs(pixels[at + channel] - last[at + channel]) <= levels));
    }
    return near / ((last.length - from) / 4);
  };
  const judged = [];
  for (const frame of keptFrames) {
    const pixels = await pixelsOf(frame);
    judged.push({
      ms: await frame.finished,
      triangles: frame.triangles,
      roughShare: shareWithin(pixels, 24, (height >> 1) * width * 4),
      exactShare: shareWithin(pixels, 2, 0),
    });
  }
  return judged;
}

const sum = (requests) => requests.reduce((total, { bytes }) => total + bytes, 0);

/** @param {import('../run.js').Bench} bench */
export async function load(bench) {
  const { host, scene } = bench;
  host.compressAll();
  host.link = LINK;
  const figures = await alternate(bench, bench.rounds ?? (scene.kind === 'mir' ? 5 : 2), async (side) => {
    host.log = [];
    const page = await open(bench, side, { initScript: keepFrames });
    const requests = [...host.log];
    const frames = await page.evaluate(judgeFrames);
    await page.close();
    const first = (test) => frames.find(test).ms;
    return {
      ...(scene.kind === 'terrain' && {
        // The sky is one triangle, and a chunk at least 128.
        'First frame with any ground, ms': first(({ triangles }) => triangles >= 128),
        'First frame with half the ground in its colours, ms': first(({ roughShare }) => roughShare >= 0.5),
      }),
      'Complete picture, ms': first(({ exactShare }) => exactShare >= 0.999),
      'Requests until idle': requests.length,
      'Data until idle, MB': sum(requests.filter(({ path }) => !CODE.test(path))) / 1e6,
    };
  });
  host.link = null;
  return figures;
}

/**
 * Each file that a side asks for counts once.
 * @param {import('../run.js').Bench} bench
 */
export const download = (bench) =>
  alternate(bench, 1, async (side) => {
    bench.host.log = [];
    await (await open(bench, side, { size: [64, 36] })).close();
    const paths = [...new Set(bench.host.log.map(({ path }) => path))];
    const kilobytes = (pattern) =>
      sum(paths.filter((path) => pattern.test(path)).map((path) => ({ bytes: bench.host.gzipped(path).length }))) / 1e3;
    return { 'Scripts and wasm, gzipped, KB': kilobytes(/\.(js|wasm)$/), 'With HTML and CSS, KB': kilobytes(CODE) };
  });
