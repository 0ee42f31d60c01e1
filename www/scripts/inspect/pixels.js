import { assign, element } from '../dom.js';
import { t } from '../words.js';

/** @import { LibraryImage, Pixels } from '../types.js' */
/** @import { Words } from '../words.js' */

/**
 * @param {Pixels} pixels
 * @param {Words} [label] Without it the picture is left to the text beside it.
 */
export function canvasOf({ width, height, rgba }, label) {
  const canvas = element('canvas', { width, height });
  assign(canvas, label ? { role: 'img', ariaLabel: label } : { ariaHidden: 'true' });
  // This keeps dozens of small pictures off the GPU.
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  pen?.putImageData(new ImageData(new Uint8ClampedArray(rgba), width), 0, 0);
  return canvas;
}

/**
 * A frame of a fixed size.
 * @param {Pixels | null | undefined} pixels
 * @param {Node | string} instead What it holds where there is no picture.
 */
export const thumbnail = (pixels, instead = '') =>
  element('span', { className: 'thumbnail' }, pixels ? canvasOf(pixels) : instead);

/** @param {LibraryImage} image */
export function describeImage({ size, offset, picture, error }) {
  if (!picture) return error ? t('broken: {error}', { error }) : t('empty');
  const sides = size.join(' × ');
  return offset.some(Boolean) ? t('{sides}, offset {offset}', { sides, offset: offset.join(', ') }) : sides;
}
