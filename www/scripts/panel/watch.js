/** @import { Viewer } from '../types.js' */

const POLL_INTERVAL_MS = 250;

/**
 * Calls `update` now, and again after each event of these types.
 * @param {Viewer} viewer
 * @param {('map' | 'settings' | 'problems')[]} types
 * @param {() => void} update
 */
export function watch(viewer, types, update) {
  for (const type of types) viewer.addEventListener(type, update);
  update();
}

/** @param {KeyboardEvent} event */
export const isTyping = ({ target }) => target instanceof Element && target.matches('[type=search], select');

/**
 * Keeps a section up to date with what sends no event, for as long as it can be seen.
 * @param {Viewer} viewer
 * @param {HTMLElement} section
 * @param {() => void} update
 */
export function poll(viewer, section, update) {
  const updateIfSeen = () => {
    section.hidden = !viewer.map();
    if (section.offsetParent && !document.hidden) update();
  };
  setInterval(updateIfSeen, POLL_INTERVAL_MS);
  watch(viewer, ['map'], updateIfSeen);
}
