import { byId, element, setText } from '../dom.js';
import { poll } from './watch.js';

/** @import { Stats, Viewer } from '../types.js' */

/** @param {number} number */
const count = (number) => number.toLocaleString('en');
/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** @type {Record<string, (stats: Stats) => string>} */
const FIGURES = {
  Draws: ({ draws }) => count(draws),
  Triangles: ({ triangles }) => count(triangles),
  'GPU memory': ({ gpuBytes }) => megabytes(gpuBytes),
  'CPU time': ({ frameMs }) => `${frameMs.toFixed(1)} ms`,
  'GPU time': ({ gpuMs }) => `${gpuMs.toFixed(1)} ms`,
  'Back end': ({ backend }) => (backend === 'webgpu' ? 'WebGPU' : 'WebGL2'),
  'Tiles + spare': ({ tiles }) => `${tiles.active} + ${tiles.cached}`,
  'Cache hits': ({ cacheHits }) => count(cacheHits),
  Fetched: ({ bytesFetched }) => megabytes(bytesFetched),
};

/** @param {Viewer} viewer */
export function showFigures(viewer) {
  const cells = Object.entries(FIGURES).map(([label, format]) => {
    const value = element('dd');
    byId('figure-list').append(element('div', {}, element('dt', {}, label), value));
    return { value, format };
  });
  poll(viewer, byId('figures'), () => {
    const stats = viewer.stats();
    setText(byId('figure-line'), `${count(stats.draws)} draws · ${megabytes(stats.gpuBytes)}`);
    for (const { value, format } of cells) setText(value, format(stats));
  });
}
