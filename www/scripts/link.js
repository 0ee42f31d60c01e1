// The hash of a link, as docs/page.md describes it. Links are kept for years: what version 1 means never changes.

/** @import { Entry, Value } from './settings.js' */
/** @import { View } from './types.js' */
/** @typedef {{view?: View, settings: Entry[]}} Link */

const VERSION = '1';
const CAMERA_LISTS = ['eye', 'target', 'center'];
const CAMERA_NAMES = [...CAMERA_LISTS, 'fov', 'zoom'];
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WORDS = new Map(Object.entries({ true: true, false: false, null: null }));

/** @param {Value | number[]} value */
function formatValue(value) {
  // A thousandth of a yard or of a pixel cannot be seen.
  if (Array.isArray(value)) return value.map((number) => Number(number.toFixed(3))).join(',');
  return encodeURIComponent(String(typeof value === 'number' ? Number(value.toPrecision(10)) : value));
}

/** @param {string} text */
function parseValue(text) {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  return NUMBER.test(text) ? Number(text) : text;
}

/** @param {Link} link */
export function formatHash({ view, settings }) {
  const entries = [['v', VERSION], ...Object.entries(view ?? {}), ...settings];
  return `#${entries.map(([name, value]) => `${name}=${formatValue(value)}`).join('&')}`;
}

/**
 * Checks only the version: the viewer judges the names and values.
 * @param {string} hash
 * @returns {Link}
 */
export function parseHash(hash) {
  const [first, ...entries] = new URLSearchParams(hash.slice(1));
  if (!first) return { settings: [] };
  if (first[0] !== 'v' || first[1] !== VERSION) throw new SyntaxError(`it does not start with v=${VERSION}`);

  const camera = entries
    .filter(([name]) => CAMERA_NAMES.includes(name))
    .map(([name, text]) => [name, CAMERA_LISTS.includes(name) ? text.split(',').map(parseValue) : parseValue(text)]);
  return {
    view: camera.length > 0 ? Object.fromEntries(camera) : undefined,
    settings: entries.filter(([name]) => !CAMERA_NAMES.includes(name)).map(([name, text]) => [name, parseValue(text)]),
  };
}
