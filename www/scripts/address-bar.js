// Keeps the address and the viewer in step, both ways. Each map is a step in the history; camera and settings are not.

import { formatHash, parseHash } from './link.js';
import { hideNotice, isSuperseded, messageOf, raiseCurtain, showFailure } from './messages.js';
import { changed, defaults, nest } from './settings.js';

/** @import { Link } from './link.js' */
/** @import { Viewer } from './types.js' */

/** Safari throws if the history changes more than 100 times in 30 seconds. */
const WRITE_INTERVAL_MS = 350;

export class AddressBar {
  #viewer;
  #notify;
  /** Left out of later calls to `open`, which keeps it. @type {string[] | undefined} */
  #data;
  /** The sources of the first map. @type {string[] | undefined} */
  #firstRoots;
  /** The map that the current step of the history shows. @type {string | undefined} */
  #map;
  #readsUnderWay = 0;
  #timer = 0;

  /**
   * @param {Viewer} viewer
   * @param {string[]} data
   * @param {(text: string) => void} notify
   */
  constructor(viewer, data, notify) {
    this.#viewer = viewer;
    this.#data = data;
    this.#notify = notify;
    viewer.addEventListener('view', () => this.#writeSoon());
    viewer.addEventListener('settings', () => this.#writeSoon());
    viewer.addEventListener('map', () => {
      if (viewer.map()) raiseCurtain();
      this.#write();
    });
    addEventListener('popstate', () => {
      hideNotice();
      this.read();
    });
  }

  /** Shows what the address says, or why it cannot. */
  async read() {
    const map = new URLSearchParams(location.search).get('map') || undefined;
    this.#readsUnderWay += 1;
    try {
      await this.#follow(map);
      this.#map = this.#viewer.map()?.name;
      raiseCurtain();
    } catch (error) {
      if (isSuperseded(error)) return;
      showFailure('No map to show', messageOf(error));
      this.#map = undefined;
      return;
    } finally {
      this.#readsUnderWay -= 1;
    }
    this.#write();
  }

  /**
   * Opens another map, as a new step in the history.
   * @param {string} map
   */
  async go(map) {
    if (this.#timer) this.#write();
    hideNotice();
    await this.#viewer.open({ map }).catch((error) => isSuperseded(error) || this.#notify(messageOf(error)));
  }

  /** @param {string | undefined} map */
  async #follow(map) {
    try {
      await this.#show(map, parseHash(location.hash));
    } catch (error) {
      const isOffline = error instanceof Error && error.name === 'NetworkError';
      if (isSuperseded(error) || isOffline || !location.hash) throw error;
      // If the map opens without the hash, the fault was in the hash.
      await this.#show(map, { settings: [] });
      this.#notify(`This link is not valid, so you see the default view: ${messageOf(error)}`);
    }
  }

  /**
   * @param {string | undefined} map
   * @param {Link} link
   */
  async #show(map, { view, settings }) {
    const viewer = this.#viewer;
    // Only `open` overtakes an earlier read that is still opening its map.
    if (view && map && map === viewer.map()?.name && this.#readsUnderWay === 1) {
      // A change of camera moves it, so the view comes last.
      viewer.set(nest([...defaults(viewer), ...settings]));
      viewer.look(view);
    } else {
      await viewer.open({ data: this.#data ?? (await this.#rootsWith(map)), map, view, settings: nest(settings) });
      this.#data = undefined;
      viewer.set(nest([...defaults(viewer), ...settings]));
      this.#firstRoots ??= (await viewer.sources()).map(({ url }) => url);
    }
  }

  /**
   * The user's own files can push the site's maps out, and Back still leads to those.
   * @param {string} [map]
   */
  async #rootsWith(map = '') {
    const sources = await this.#viewer.sources();
    if (sources.some(({ maps }) => maps.some((name) => name.toLowerCase() === map.toLowerCase()))) return undefined;
    return [...new Set([...(this.#firstRoots ?? []), ...sources.map(({ url }) => url)])];
  }

  #writeSoon() {
    this.#timer ||= setTimeout(() => this.#write(), WRITE_INTERVAL_MS);
  }

  #write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const map = this.#viewer.map();
    if (!map || this.#readsUnderWay > 0) return;

    const url = new URL(location.href);
    url.searchParams.set('map', map.name);
    url.hash = formatHash({ view: this.#viewer.view() ?? undefined, settings: changed(this.#viewer) });
    history[map.name === this.#map ? 'replaceState' : 'pushState'](null, '', url);
    this.#map = map.name;
    document.title = `${map.title ?? map.name} · realmview`;
  }
}
