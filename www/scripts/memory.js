// What the page keeps from one visit to the next. A browser that blocks storage throws, and then nothing is kept.

/** @typedef {'language' | 'invited'} Name */

/** @param {Name} name */
export function recall(name) {
  try {
    return localStorage.getItem(`realmview-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {Name} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`realmview-${name}`, value);
  } catch {}
}
