// Keeps the address and the viewer in step, both ways. Each map is a step in the history; camera and settings are not.

import { assign, byId } from './dom.js';
import { formatHash, parseHash } from './link.js';
import { hideNotice, isSuperseded, messageOf, showFailure } from './messages.js';
import { changed, defaults, nest } from './settings.js';
import { Phrase, t } from './words.js';

/** @import { Link } from './link.js' */
/** @import { Site } from './site.js' */
/** @import { Viewer } from './types.js' */
/** @import { Words } from './words.js' */

/** Safari throws if the history changes more than 100 times in 30 seconds. */
const WRITE_INTERVAL_MS = 350;

/** It sends `leave` before it turns the viewer to another step of the history, and `step` once it is on one. */
export class AddressBar extends EventTarget {
  #viewer;
  #site;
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
   * @param {Site} site
   * @param {(words: Words) => void} notify
   */
  constructor(viewer, site, notify) {
    super();
    this.#viewer = viewer;
    this.#site = site;
    this.#data = site.data;
    this.#notify = notify;
    viewer.addEventListener('view', () => this.#writeSoon());
    viewer.addEventListener('settings', () => this.#writeSoon());
    viewer.addEventListener('map', () => {
      this.#data = undefined;
      this.#write();
      this.#entitle();
    });
    addEventListener('popstate', () => {
      hideNotice();
      this.read();
    });
  }

  /**
   * Shows what the address says, or why it cannot.
   * @param {boolean} isAfresh Whether to open the map again if it is the one on show.
   */
  async read(isAfresh = false) {
    const map = new URLSearchParams(location.search).get('map') || undefined;
    this.#readsUnderWay += 1;
    this.dispatchEvent(new Event('leave'));
    try {
      await this.#follow(map, isAfresh);
      this.#map = this.#viewer.map()?.name;
    } catch (error) {
      if (isSuperseded(error)) return;
      const advice = map && this.#site.isShowcase ? t('If it is a map of your own, open its files again.') : '';
      showFailure(t('No map to show'), messageOf(error), advice);
      this.#map = undefined;
      return;
    } finally {
      this.#readsUnderWay -= 1;
    }
    this.#write();
    this.dispatchEvent(new Event('step'));
  }

  /**
   * Shows what the address says, from other data.
   * @param {string[]} data
   */
  readWith(data) {
    this.#data = data;
    return this.read(true);
  }

  /**
   * Follows a link within the page, as a new step in the history.
   * @param {string} address
   * @param {boolean} [isAfresh]
   */
  visit(address, isAfresh) {
    this.#finishStep();
    history.pushState(null, '', address);
    return this.read(isAfresh);
  }

  /**
   * Opens another map, as a new step in the history.
   * @param {string | undefined} map
   * @param {string[]} [data]
   */
  async go(map, data) {
    this.#finishStep();
    this.dispatchEvent(new Event('leave'));
    await this.#viewer.open({ data, map }).catch((error) => isSuperseded(error) || this.#notify(messageOf(error)));
  }

  #finishStep() {
    if (this.#timer) this.#write();
    hideNotice();
  }

  /**
   * @param {string | undefined} map
   * @param {boolean} isAfresh
   */
  async #follow(map, isAfresh) {
    try {
      await this.#show(map, parseHash(location.hash), isAfresh);
    } catch (error) {
      const isOffline = error instanceof Error && error.name === 'NetworkError';
      if (isSuperseded(error) || isOffline || !location.hash) throw error;
      // If the map opens without the hash, the fault was in the hash.
      await this.#show(map, { settings: [] }, true);
      this.#notify(t('This link is not valid, so you see the default view: {cause}', { cause: messageOf(error) }));
    }
  }

  /**
   * @param {string | undefined} map
   * @param {Link} link
   * @param {boolean} isAfresh
   */
  async #show(map, { view, settings }, isAfresh) {
    const viewer = this.#viewer;
    // Only `open` overtakes an earlier read that is still opening its map, and raises the curtain on a failed one.
    if (view && map && map === this.#map && map === viewer.map()?.name && this.#readsUnderWay === 1 && !isAfresh) {
      // A change of camera moves it, so the view comes last.
      viewer.set(nest([...defaults(viewer), ...settings]));
      viewer.look(view);
    } else {
      await viewer.open({ data: this.#data ?? (await this.#rootsWith(map)), map, view, settings: nest(settings) });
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
    const isNewStep = map.name !== this.#map;
    url.searchParams.set('map', map.name);
    if (isNewStep) url.searchParams.delete('tour');
    url.hash = formatHash({ view: this.#viewer.view() ?? undefined, settings: changed(this.#viewer) });
    history[isNewStep ? 'pushState' : 'replaceState'](null, '', url);
    this.#map = map.name;
    if (isNewStep) this.dispatchEvent(new Event('step'));
  }

  /** Where there is no panel, only the title can tell of foreign data. */
  #entitle() {
    const map = this.#viewer.map();
    const parts = [this.#site.tellForeign(this.#site.data), map?.title ?? map?.name, 'realmview'].filter(Boolean);
    assign(byId('title'), { textContent: new Phrase(() => parts.join(' · ')) });
  }
}
