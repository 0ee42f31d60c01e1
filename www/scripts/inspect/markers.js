// The panel's account of a CSV of markers: what was read, what was not, and a list to find one in.

import { button, byId, element, setText } from '../dom.js';
import { isSuperseded, messageOf, showError, showNotice } from '../messages.js';
import { t } from '../words.js';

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

/** @param {number} number */
const grouped = (number) => number.toLocaleString('en');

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
   * @param {import('../panel/lazy.js').Lazy<Inspector>} inspector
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
      if (this.#table !== table || isSuperseded(error)) return;
      this.#table = undefined;
      byId('markers').hidden = true;
      showNotice(t('{file} gives no markers. {cause}', { file: table.file.name, cause: messageOf(error) }));
      await this.#viewer.setMarkers(null).catch(() => {});
    }
  }

  /** @param {string} name */
  #show(name) {
    if (!this.#report) return;
    const { maps, skipped, faults } = this.#report;
    const elsewhere = maps.filter((map) => map.name !== this.#viewer.map()?.name);
    this.#markers = this.#viewer.markers();
    const counts = { name, count: grouped(this.#markers.length), skipped: grouped(skipped) };
    const found =
      this.#markers.length === 1
        ? t('{name}: 1 marker on this map.', counts)
        : t('{name}: {count} markers on this map.', counts);
    const left =
      skipped === 1
        ? t('{found} 1 line left out.', { found })
        : t('{found} {skipped} lines left out.', { ...counts, found });
    byId('markers').hidden = false;
    setText(byId('markers-note'), skipped > 0 ? left : found);

    const mapButtons = elsewhere.slice(0, MOST_LISTED).map(({ name: map, count }) => {
      const open = () => this.#viewer.open({ map }).catch(showError);
      return button(open, {}, t('{count} on {map}', { count: grouped(count), map }));
    });
    byId('markers-maps').replaceChildren(...mapButtons);
    const lines = faults.map(({ line, more, message }) => {
      const where = more ? t('Line {line} and {more} more', { line, more }) : t('Line {line}', { line });
      return element('li', {}, element('code', {}, where), message);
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
      const label = element('span', {}, marker.label || t('No label'));
      return button(() => this.#visit(marker), {}, label, place);
    });
    byId('markers-list').replaceChildren(...buttons);
    const more = found.length - buttons.length;
    const none = wanted && !found[0] ? t('No such label') : '';
    setText(byId('markers-more'), more > 0 ? t('{more} more: type to narrow', { more: grouped(more) }) : none);
  }

  /** @param {Marker} marker */
  #visit({ x, y, z }) {
    const map = this.#viewer.map()?.name;
    if (map) this.#inspector((card) => card.visit({ map, position: [x, y, z ?? undefined] }));
  }
}
