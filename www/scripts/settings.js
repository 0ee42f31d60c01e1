// The viewer takes settings as nested objects; controls and links name them with dots, as in `layers.fog`.

/** @import { Settings, SettingsPatch, Viewer } from './types.js' */
/** @typedef {boolean | number | string | null} Value */
/** @typedef {[name: string, value: Value]} Entry */

/**
 * Later entries win.
 * @param {Entry[]} entries
 * @returns {SettingsPatch}
 */
export function nest(entries) {
  // With no prototype, a name from a link such as `__proto__` is a name like any other.
  const settings = Object.create(null);
  for (const [name, value] of entries) {
    const [, group, member] = /^(.*?)\.(.*)$/.exec(name) ?? [];
    if (!group) {
      settings[name] = value;
    } else {
      settings[group] = Object.assign(Object.create(null), settings[group], { [member]: value });
    }
  }
  return settings;
}

/**
 * @param {Settings} settings
 * @returns {Map<string, Value>}
 */
export function flatten(settings) {
  const entries = Object.entries(settings).flatMap(([name, value]) =>
    value && typeof value === 'object'
      ? Object.entries(value).map(([member, inner]) => [`${name}.${member}`, inner])
      : [[name, value]],
  );
  return new Map(/** @type {Entry[]} */ (entries));
}

const wantsStillness = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

/**
 * The viewer's own, but the clock stands still for a visitor who asks for reduced motion.
 * @param {Viewer} viewer
 * @returns {Entry[]}
 */
export const defaults = (viewer) =>
  viewer.controls().map(({ name, default: usual }) => [name, name === 'time' && wantsStillness() ? 0 : usual]);

/**
 * Stops the clock for such a visitor, when each kind of scene first opens.
 * @param {Viewer} viewer
 */
export function holdStill(viewer) {
  const seen = new Set();
  viewer.addEventListener('map', ({ detail: map }) => {
    if (wantsStillness() && !seen.has(map?.kind)) viewer.set({ time: viewer.settings().time ?? 0 });
    seen.add(map?.kind);
  });
}

/**
 * The settings that are not at their defaults.
 * @param {Viewer} viewer
 * @returns {Entry[]}
 */
export function changed(viewer) {
  const usual = new Map(defaults(viewer));
  return [...flatten(viewer.settings())].filter(([name, value]) => value !== usual.get(name));
}
