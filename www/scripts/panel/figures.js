import { byId, element, setText } from '../dom.js';
import { t } from '../words.js';
import { poll } from './watch.js';

/** @import { Stats, Viewer } from '../types.js' */

/** @param {number} number */
const count = (number) => number.toLocaleString('en');
/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** @type {[import('../words.js').Words, (stats: Stats) => string][]} */
const FIGURES = [
  [t('Draws'), ({ draws }) => count(draws)],
  [t('Triangles'), ({ triangles }) => count(triangles)],
  [t('GPU memory'), ({ gpuBytes }) => megabytes(gpuBytes)],
  [t('CPU time'), ({ frameMs }) => `${frameMs.toFixed(1)} ms`],
  [t('GPU time'), ({ gpuMs }) => `${gpuMs.toFixed(1)} ms`],
  [t('Back end'), ({ backend }) => (backend === 'webgpu' ? 'WebGPU' : 'WebGL2')],
  [t('Tiles + spare'), ({ tiles }) => `${tiles.active} + ${tiles.cached}`],
  [t('Cache hits'), ({ cacheHits }) => count(cacheHits)],
  [t('Fetched'), ({ bytesFetched }) => megabytes(bytesFetched)],
];

/** @param {Viewer} viewer */
export function showFigures(viewer) {
  const cells = FIGURES.map(([label, format]) => {
    const value = element('dd');
    byId('figure-list').append(element('div', {}, element('dt', {}, label), value));
    return { value, format };
  });
  poll(viewer, byId('figures'), () => {
    const stats = viewer.stats();
    setText(
      byId('figure-line'),
      t('{draws} draws · {size}', { draws: count(stats.draws), size: megabytes(stats.gpuBytes) }),
    );
    for (const { value, format } of cells) setText(value, format(stats));
  });
}
