// What the page says over the canvas: the curtain, while there is no picture to show, and a notice beside one.

import { byId, setText } from './dom.js';
import { t } from './words.js';

/** @import { Viewer } from './types.js' */
/** @import { Words } from './words.js' */

/** A Mir map's first frames are a few black quads. With more triangles than this, there is something to see. */
const FEW_TRIANGLES = 100;
/** A coarse level is few quads too, and can take long to finish. */
const LONGEST_WAIT_MS = 3000;

const curtain = byId('curtain');
const notice = byId('notice');
/** Counts what the curtain has said, so that one map's picture does not raise it on a later message. */
let turns = 0;

const reload = () => location.reload();

byId('retry').onclick = reload;
byId('notice-close').onclick = hideNotice;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isSuperseded = (error) => error instanceof Error && error.name === 'AbortError';

/**
 * @param {string} state
 * @param {Words[]} lines
 */
function lowerCurtain(state, ...lines) {
  for (const [nth, id] of ['title', 'text', 'advice'].entries()) setText(byId(`curtain-${id}`), lines[nth] ?? '');
  curtain.className = state;
  curtain.hidden = false;
  return ++turns;
}

/**
 * @param {Words} title
 * @param {Words} cause
 * @param {Words} advice
 * @param {() => void} retry
 */
export function showFailure(title, cause, advice = '', retry = reload) {
  lowerCurtain('failed', title, cause, advice);
  byId('retry').onclick = retry;
}

export function raiseCurtain() {
  Object.assign(curtain, { hidden: true, className: '' });
}

/**
 * Keeps the curtain down from the opening of each map until it has a picture.
 * @param {Viewer} viewer
 */
export function followMaps(viewer) {
  /** @type {string | undefined} */
  let shown;
  viewer.addEventListener('map', ({ detail: map }) => {
    const isSame = map?.name === shown;
    shown = map?.name;
    if (!map || (isSame && !curtain.classList.contains('failed'))) return;
    const state = curtain.hidden ? 'loading late' : 'loading';
    const turn = lowerCurtain(state, 'realmview', t('Opening {map}…', { map: map.title ?? map.name }));
    const raise = () => {
      if (turn === turns) raiseCurtain();
    };
    const began = performance.now();
    const look = () => {
      if (turn !== turns || curtain.hidden) return;
      const { triangles, gpuMs } = viewer.stats();
      const isDue = triangles > FEW_TRIANGLES || performance.now() - began > LONGEST_WAIT_MS;
      if (gpuMs > 0 && isDue) raise();
      else requestAnimationFrame(look);
    };
    viewer.settled().then(raise);
    requestAnimationFrame(look);
  });
}

/** @param {Words} words */
export function showNotice(words) {
  notice.hidden = false;
  setText(byId('notice-text'), words);
}

/** @param {unknown} error */
export function showError(error) {
  if (!isSuperseded(error)) showNotice(messageOf(error));
}

export function hideNotice() {
  notice.hidden = true;
}
