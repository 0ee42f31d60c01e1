// The stack of sources: adding the user's own files by chooser or by drop, ordering, removing and reloading.

import { button, byId, element, setText } from '../dom.js';
import { hideNotice, showError, showNotice } from '../messages.js';
import { t } from '../words.js';
import { TABLES } from './inspecting.js';
import { watch } from './watch.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Site } from '../site.js' */
/** @import { LocalItem, SourceInfo, Viewer } from '../types.js' */
/** @import { Words } from '../words.js' */

/** A source with more maps than this is taken for a client, which belongs under a custom map. */
const FEW_MAPS = 12;
const MISSING_ART = ['missing-texture', 'missing-library'];

/** @param {SourceInfo} source */
const isLocal = (source) => source.url.startsWith('local:');

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 * @param {Site} site
 */
export function showSources(viewer, addressBar, site) {
  const stack = new Stack(viewer, addressBar, site);
  const [folderInput, filesInput] = [byId('folder-input', HTMLInputElement), byId('files-input', HTMLInputElement)];
  /** By the name of each folder that was chosen. */
  const chosenFolders = new Set();

  byId('open-folder').onclick = () => folderInput.click();
  byId('open-files').onclick = () => filesInput.click();
  for (const input of [folderInput, filesInput]) {
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      // Otherwise choosing the same again would send no event.
      input.value = '';
      chosenFolders.add(files[0]?.webkitRelativePath.split('/', 1)[0]);
      stack.add(files);
    };
  }

  byId('reload').onclick = () =>
    stack.change(t('Reloading…'), () =>
      viewer.reload().catch((error) => {
        if (error.source) (chosenFolders.has(error.source) ? folderInput : filesInput).click();
        throw error;
      }),
    );
  acceptDrops((items) => stack.add(items));
  watch(viewer, ['map'], () => stack.show());
  watch(viewer, ['map', 'problems'], () => {
    byId('sources-lack').hidden = !viewer.problems().some(({ code }) => MISSING_ART.includes(code));
  });
}

/** @param {(items: LocalItem[]) => void} add */
function acceptDrops(add) {
  const target = byId('drop-target');
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = false;
  });
  target.ondragleave = () => {
    target.hidden = true;
  };
  addEventListener('drop', (event) => {
    target.hidden = true;
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
    if (items.length === 0) return;
    event.preventDefault();
    // An entry, unlike a file, can be read again after it is saved; and unlike a handle, from Program Files too.
    add(items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []));
  });
}

class Stack {
  #viewer;
  #addressBar;
  /** Whether the site's own maps make way for the user's. */
  #isShowcase;
  #siteRoot;

  /**
   * @param {Viewer} viewer
   * @param {AddressBar} addressBar
   * @param {Site} site
   */
  constructor(viewer, addressBar, site) {
    this.#viewer = viewer;
    this.#addressBar = addressBar;
    this.#isShowcase = site.isShowcase;
    this.#siteRoot = site.root;
  }

  /**
   * @param {Words} doing
   * @param {() => Promise<unknown>} work
   */
  async change(doing, work) {
    hideNotice();
    setText(byId('sources-status'), doing);
    await work().catch(showError);
    setText(byId('sources-status'), '');
    await this.show();
  }

  /** @param {LocalItem[]} items */
  add(items) {
    const picked = items.filter(({ name }) => !TABLES.test(name));
    if (picked.length === 0) return;
    this.change(t('Opening…'), async () => {
      const [stack, added] = await Promise.all([this.#viewer.sources(), this.#viewer.sources([picked])]);
      const empty = added.find(({ isEmpty, faults }) => isEmpty && faults.length === 0);
      if (empty && added.length === 1)
        throw new Error(String(t('{name} holds no file of either game.', { name: empty.name })));
      const broken = added.filter(({ isEmpty }) => isEmpty).flatMap(({ faults }) => faults);
      const usable = added.filter(({ isEmpty }) => !isEmpty);
      if (usable.length > 0) await this.#lay(stack, usable);
      if (broken.length > 0) throw new Error(broken.join('; '));
      // Otherwise nothing would seem to have happened.
      if (this.#isShowcase && [...stack, ...added].every(({ url, maps }) => url === this.#siteRoot || !maps[0])) {
        showNotice(t('These files hold no map. Open a map as well, or browse them under Inspect, Mir libraries.'));
      }
    });
  }

  /**
   * @param {SourceInfo[]} stack
   * @param {SourceInfo[]} added
   */
  #lay(stack, added) {
    const current = this.#viewer.map()?.name ?? '';
    const maps = added.flatMap((source) => source.maps);
    const kept = stack.filter(({ url }) => !(this.#isShowcase && maps.length > 0 && url === this.#siteRoot));
    const showsOwnMap = kept.some((source) => source.maps.includes(current));
    const isBase = showsOwnMap && maps.length > FEW_MAPS;

    // A source that is chosen again takes its own place.
    /** @param {SourceInfo} old */
    const again = (old) => (isLocal(old) && added.find(({ name }) => name === old.name)) || old;
    const updated = kept.map(again);
    const fresh = added.filter((source) => !updated.includes(source));
    const sources = isBase ? [...fresh, ...updated] : [...updated, ...fresh];
    const stays = showsOwnMap && (isBase || maps.length === 0 || maps.some((map) => isSameName(map, current)));
    return this.#open(sources, stays, maps[0]);
  }

  /**
   * @param {SourceInfo[]} sources
   * @param {boolean} stays Whether to keep the map and the camera, if the map is still there.
   * @param {string} [otherwise]
   */
  #open(sources, stays, otherwise) {
    const viewer = this.#viewer;
    const data = sources.map(({ url }) => url);
    // With the user's last map gone, the site's own come back.
    if (this.#isShowcase && sources.every(({ maps }) => maps.length === 0) && !data.includes(this.#siteRoot)) {
      data.unshift(this.#siteRoot);
    }
    const current = viewer.map()?.name;
    // After the page is loaded again, the address still names the map and the spot.
    const map = current ?? new URLSearchParams(location.search).get('map') ?? '';
    const isThere = sources.some(({ maps }) => maps.some((name) => isSameName(name, map)));
    if (!isThere || (current && !stays)) return this.#addressBar.go(otherwise, data);
    return current ? viewer.open({ data, map, view: viewer.view() ?? undefined }) : this.#addressBar.readWith(data);
  }

  async show() {
    const sources = await this.#viewer.sources();
    const isUntouched = this.#isShowcase && sources.every(({ url }) => url === this.#siteRoot);
    byId('reload').hidden = isUntouched;
    byId('sources-hint').hidden = !isUntouched;
    byId('sources-order').hidden = sources.length < 2;
    const rows = isUntouched ? [] : sources.map((source) => this.#row(source, sources));
    byId('source-list').replaceChildren(...rows.reverse());
  }

  /**
   * @param {SourceInfo} source
   * @param {SourceInfo[]} sources
   */
  #row(source, sources) {
    const name = source.url === this.#siteRoot ? t('This site’s files') : source.name;
    const others = sources.filter((other) => other !== source);
    /** @type {(sign: string, label: Words, stack: SourceInfo[]) => HTMLButtonElement} */
    const action = (sign, label, stack) => {
      const onclick = () => this.change(t('Opening…'), () => this.#open(stack, true));
      return button(onclick, { title: label, ariaLabel: label }, sign);
    };
    const count = source.maps.length;
    const holds = count > 1 ? t('{count} maps', { count }) : count > 0 ? t('1 map') : '';
    const row = element('li', {}, element('span', { title: name }, name), element('small', {}, holds));
    if (source !== sources.at(-1)) row.append(action('↑', t('Put {name} on top', { name }), [...others, source]));
    if (others.length > 0 || source.url !== this.#siteRoot)
      row.append(action('×', t('Remove {name}', { name }), others));
    return row;
  }
}

/**
 * @param {string} one
 * @param {string} other
 */
const isSameName = (one, other) => one.toLowerCase() === other.toLowerCase();
