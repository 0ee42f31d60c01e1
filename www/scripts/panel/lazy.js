// What a visitor may never need is downloaded on its first use.

import { byId, withStyles } from '../dom.js';
import { showError } from '../messages.js';

/**
 * @template Part
 * @typedef {(use: (part: Part) => unknown) => Promise<unknown>} Lazy
 */

/**
 * Gives a function that hands the part to its caller, and shows a notice if that fails.
 * @template Part
 * @param {() => Promise<Part>} load
 * @param {string[]} sheets
 * @returns {Lazy<Part>}
 */
export function onFirstUse(load, ...sheets) {
  /** @type {Promise<Part> | undefined} */
  let loaded;
  return (use) => {
    loaded ??= withStyles(load(), ...sheets);
    return loaded.then(use).catch(showError);
  };
}

/**
 * The section's contents stay hidden until they work.
 * @param {string} id
 * @param {() => Promise<void>} load
 */
export function onFirstOpening(id, load) {
  const section = byId(id);
  section.classList.add('unloaded');
  const open = () => load().then(() => section.classList.remove('unloaded'), showError);
  section.addEventListener('toggle', open, { once: true });
}
