// The page's words are written in English where they are used, and that English is the key to their translation.

/** @typedef {string | Phrase} Words */
/** @typedef {Record<string, Words | number>} Values */

/** @type {Map<string, string>} */
let dictionary = new Map();

/** Words that are put into the current language whenever they are made a string. */
export class Phrase {
  /** @param {() => string} spell */
  constructor(spell) {
    this.toString = spell;
  }
}

/**
 * @param {string} english In it, `{name}` stands for that member of `values`.
 * @param {Values} values
 */
export const t = (english, values = {}) =>
  new Phrase(() =>
    (dictionary.get(english) ?? english).replace(/\{(\w+)\}/g, (blank, name) =>
      Object.hasOwn(values, name) ? String(values[name]) : blank,
    ),
  );

/**
 * For words whose translation goes by a name: those that are long, or that the viewer chooses.
 * @param {string} key
 * @param {string} english
 */
export const named = (key, english) => new Phrase(() => dictionary.get(key) ?? english);

/** @param {Words[]} items */
export const listOf = (items) => new Phrase(() => items.join(dictionary.get(', ') ?? ', '));

/** @param {Record<string, string>} translations */
export function setDictionary(translations) {
  dictionary = new Map(Object.entries(translations));
}
