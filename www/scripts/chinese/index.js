// Simplified Chinese, written by a language model. tests/browser/language.test.js finds what it lacks.

import page from './page.js';
import problems from './problems.js';
import tour from './tour.js';
import viewer from './viewer.js';

/**
 * Gives the keys that `named` asks for, such as `tour holes title`.
 * @param {string} kind
 * @param {string[]} parts
 * @param {Record<string, string[]>} table
 */
const byName = (kind, parts, table) =>
  Object.fromEntries(
    Object.entries(table).flatMap(([name, row]) => parts.map((part, nth) => [`${kind} ${name} ${part}`, row[nth]])),
  );

export default {
  ...page,
  ...viewer,
  ...byName('tour', ['title', 'text'], tour),
  ...byName('problem', ['title', 'meaning', 'fix'], problems),
};
