// The panel's account of a CSV of markers: what was read, what was not, and a list to find one in.

import { byId, element } from '../dom.js';
import { messageOf, showNotice } from '../messages.js';

/** @import { Marker, MarkerReport, Viewer } from '../types.js' */
/** @import { Inspector } from './inspector.js' */

const MOST_LISTED = 50;
/** Enough for the viewer to see that a file is past its limit, even one of UTF-16. */
const MOST_BYTES_READ = 128 << 20;

/**
 * Unlike `Blob.text`, a reader heeds the byte order mark of a spreadsheet's "Unicode text".
 * @param {File} file
 * @returns {Promise<string>}
 */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onloadend = () => (reader.error ? reject(reader.error) : resolve(String(reader.result)));
    reader.readAsText(file.slice(0, MOST_BYTES_READ), 'utf-8');
  });

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export class Markers {
  #viewer;
  #inspector;
  #search = byId('markers-search', HTMLInputElement);
  /** `maps` are those that its names and ids were looked up among. @type {{file: File, text: Promise<string>, maps?: string} | undefined} */
  #table;
  /** @type {MarkerReport | undefined} */
  #report;
  /** Of the open map. @type {Marker[]} */
  #markers = [];

  /**
   * @param {Viewer} viewer
   * @param {() => Promise<Inspector>} inspector
   */
  constructor(viewer, inspector) {
    this.#viewer = viewer;
    this.#inspector = inspector;
    this.#search.oninput = () => this.#list();
    byId('markers-clear').onclick = () => {
      this.#table = undefined;
      viewer.setMarkers(null).catch(() => {});
      byId('markers').hidden = true;
      byId('markers-open').focus();
    };
    viewer.addEventListener('map', () => this.#update());
  }

  /** @param {File} file */
  async load(file) {
    this.#table = { file, text: textOf(file) };
    this.#search.value = '';
    await this.#update();
    const section = byId('markers', HTMLDetailsElement);
    section.open = true;
    if (section.offsetParent) section.scrollIntoView({ block: 'nearest' });
    else if (this.#table?.file === file) showNotice(byId('markers-note').textContent);
  }

  async #update() {
    const table = this.#table;
    const maps = JSON.stringify(await this.#viewer.maps());
    if (!table) return;
    try {
      if (table.maps !== maps) {
        const text = await table.text;
        if (this.#table !== table) return;
        this.#report = await this.#viewer.setMarkers(text);
        table.maps = maps;
      }
      if (this.#table === table) this.#show(table.file.name);
    } catch (error) {
      if (this.#table !== table || (error instanceof Error && error.name === 'AbortError')) return;
      this.#table = undefined;
      byId('markers').hidden = true;
      showNotice(`${table.file.name} gives no markers. ${messageOf(error)}`);
      await this.#viewer.setMarkers(null).catch(() => {});
    }
  }

  /** @param {string} name */
  #show(name) {
    if (!this.#report) return;
    const { maps, skipped, faults } = this.#report;
    const elsewhere = maps.filter((map) => map.name !== this.#viewer.map()?.name);
    this.#markers = this.#viewer.markers();
    const sentences = [`${name}: ${counted(this.#markers.length, 'marker')} on this map.`];
    if (skipped > 0) sentences.push(`${counted(skipped, 'line')} left out.`);
    byId('markers').hidden = false;
    byId('markers-note').textContent = sentences.join(' ');

    const open = (/** @type {string} */ map) =>
      this.#viewer.open({ map }).catch((error) => showNotice(messageOf(error)));
    const mapButtons = elsewhere.slice(0, MOST_LISTED).map(({ name, count }) => {
      return element(
        'button',
        { type: 'button', onclick: () => open(name) },
        `${count.toLocaleString('en')} on ${name}`,
      );
    });
    byId('markers-maps').replaceChildren(...mapButtons);
    const lines = faults.map(({ line, more, message }) => {
      return element('li', {}, element('code', {}, `Line ${line}${more ? ` and ${more} more` : ''}`), message);
    });
    byId('markers-faults').replaceChildren(...lines);
    byId('markers-faults').hidden = lines.length === 0;
    this.#search.hidden = this.#markers.length <= 6;
    this.#list();
  }

  #list() {
    const wanted = this.#search.hidden ? '' : this.#search.value.trim().toLowerCase();
    const found = this.#markers.filter(({ label }) => label.toLowerCase().includes(wanted));
    const buttons = found.slice(0, MOST_LISTED).map((marker) => {
      const place = element('small', {}, `${Math.round(marker.x)}, ${Math.round(marker.y)}`);
      const label = element('span', {}, marker.label || 'No label');
      return element('button', { type: 'button', onclick: () => this.#visit(marker) }, label, place);
    });
    byId('markers-list').replaceChildren(...buttons);
    const more = found.length - buttons.length;
    byId('markers-more').textContent =
      more > 0 ? `${more.toLocaleString('en')} more: type to narrow` : wanted && !found[0] ? 'No such label' : '';
  }

  /** @param {Marker} marker */
  async #visit({ x, y, z }) {
    const map = this.#viewer.map()?.name;
    if (map) await (await this.#inspector()).visit({ map, position: [x, y, z ?? undefined] });
  }
}
