// What the page says of the graphics device.

import { raiseCurtain, showFailure } from './messages.js';
import { t } from './words.js';

/**
 * @param {import('./types.js').Viewer} viewer
 * @param {(words: import('./words.js').Words) => void} notify
 */
export function followDevice(viewer, notify) {
  // A reload would close the visitor's own files, but it can also bring the other back end.
  const retry = () => viewer.restore().catch(() => location.reload());
  /** Why the viewer has given up, for as long as it has. */
  let cause = '';
  const advice = t('Close other tabs and programs, then try again.');
  const showCause = () => cause && showFailure(t('The viewer has stopped'), t(cause), advice, retry);
  viewer.addEventListener('error', ({ detail }) => {
    cause = detail;
    showCause();
  });
  // Another map has no picture either.
  viewer.addEventListener('map', showCause);
  viewer.addEventListener('device', ({ detail }) => {
    if (detail === 'lowered-view-distance') notify(t('Graphics memory ran out, so the view distance is now shorter.'));
    if (detail === 'lowered-resolution') notify(t('Graphics memory ran out, so the picture is now less sharp.'));
    if (detail === 'restored' && cause) {
      cause = '';
      if (viewer.map()) raiseCurtain();
    }
  });
}
