// What the page says over the canvas: the curtain, while there is no map to show, and a notice beside one.

import { byId } from './dom.js';

const curtain = byId('curtain');
const notice = byId('notice');

byId('retry').onclick = () => location.reload();
byId('notice-close').onclick = hideNotice;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isSuperseded = (error) => error instanceof Error && error.name === 'AbortError';

/**
 * @param {string} title
 * @param {string} text
 */
export function showFailure(title, text) {
  byId('curtain-title').textContent = title;
  byId('curtain-text').textContent = text;
  curtain.className = 'failed';
  curtain.hidden = false;
}

export function raiseCurtain() {
  curtain.hidden = true;
}

/** @param {string} text */
export function showNotice(text) {
  notice.hidden = false;
  byId('notice-text').textContent = text;
}

export function hideNotice() {
  notice.hidden = true;
}
