// Chooses the language and switches it, in place: loading the page again would close the visitor's own files.

import { assign, byId, nodesOfPage, respell } from './dom.js';
import { recall, remember } from './memory.js';
import { setDictionary, t } from './words.js';

/** @typedef {'en' | 'zh-Hans'} Language */

const WORDY_PROPERTIES = ['title', 'ariaLabel', 'placeholder'];

const otherLanguage = () => (document.documentElement.lang === 'en' ? 'zh-Hans' : 'en');

/** @param {Language} language */
async function speak(language) {
  setDictionary(language === 'en' ? {} : (await import('./chinese/index.js')).default);
  document.documentElement.lang = language;
  byId('language').lang = otherLanguage();
  respell();
}

/** Call it before anything is written into the page, since it takes all text there for the page's own. */
export function startLanguage() {
  for (const node of nodesOfPage()) {
    for (const name of node instanceof Text ? ['data'] : WORDY_PROPERTIES) {
      const english = Reflect.get(node, name)?.trim();
      if (english) assign(node, { [name]: t(english) });
    }
  }
  const wanted = recall('language') ?? navigator.languages.find((tag) => /^(en|zh)\b/.test(tag));
  return speak(wanted?.startsWith('zh') ? 'zh-Hans' : 'en');
}

export async function switchLanguage() {
  const other = otherLanguage();
  await speak(other);
  remember('language', other);
}
