import { Phrase } from './words.js';

/** @import { Words } from './words.js' */
/**
 * @template T
 * @typedef {{[Name in keyof T]?: string extends T[Name] ? T[Name] | Phrase : T[Name]}} Properties
 */

/** The phrase behind each property that shows one. @type {WeakMap<Node, Map<string, Phrase>>} */
const phrases = new WeakMap();

/**
 * An element of index.html.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page lacks #${id}`);
  return /** @type {T} */ (found);
}

/**
 * Like `Object.assign`, but a phrase goes on following the language.
 * @template {Node} T
 * @param {T} node
 * @param {Properties<T>} properties
 */
export function assign(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (value instanceof Phrase) phrases.set(node, (phrases.get(node) ?? new Map()).set(name, value));
    else phrases.get(node)?.delete(name);
    const plain = value instanceof Phrase ? String(value) : value;
    // Writing the same text again would repaint it and drop the user's selection.
    if (name !== 'textContent' || node.textContent !== plain) Reflect.set(node, name, plain);
  }
  return node;
}

/**
 * Words among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | Words)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = assign(document.createElement(tag), properties);
  made.append(...children.map((child) => (child instanceof Node ? child : assign(new Text(), { data: child }))));
  return made;
}

/**
 * @param {() => void} onclick
 * @param {Properties<HTMLButtonElement>} properties
 * @param {(Node | Words)[]} children
 */
export const button = (onclick, properties, ...children) =>
  element('button', { type: 'button', onclick, ...properties }, ...children);

/**
 * @param {Element} target
 * @param {Words} words
 */
export const setText = (target, words) => void assign(target, { textContent: words });

export function* nodesOfPage() {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode;
}

/** Writes every phrase again, after a change of language. */
export function respell() {
  for (const node of [...nodesOfPage()]) assign(node, Object.fromEntries(phrases.get(node) ?? []));
}

/**
 * A module that is being imported, once its style sheets have arrived too.
 * @template Module
 * @param {Promise<Module>} module
 * @param {string[]} sheets
 */
export async function withStyles(module, ...sheets) {
  const arrivals = sheets.map((name) => {
    const href = `styles/${name}.css`;
    return new Promise((onload, fail) => {
      const onerror = () => fail(new Error(`${href} did not arrive`));
      document.head.append(element('link', { rel: 'stylesheet', href, onload, onerror }));
    });
  });
  return (await Promise.all([module, ...arrivals]))[0];
}
