import { assign, button, byId, setText } from '../dom.js';
import { t } from '../words.js';
import { watch } from './watch.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { MapInfo, Viewer } from '../types.js' */

/** With more maps than this, they are a list under a search box. */
const FEW_MAPS = 6;
const MOST_SHOWN = 100;

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 */
export function showMaps(viewer, addressBar) {
  const [list, search] = [byId('maps'), byId('map-search', HTMLInputElement)];
  /** @type {MapInfo[]} */
  let maps = [];

  const markCurrent = () => {
    const current = viewer.map()?.name;
    for (const choice of list.querySelectorAll('button')) choice.ariaCurrent = String(choice.value === current);
  };

  const fill = () => {
    const wanted = search.hidden ? '' : search.value.trim().toLowerCase();
    const found = maps.filter(({ name }) => name.toLowerCase().includes(wanted));
    // Map 1 must be found among 100 to 199.
    if (wanted) found.sort((a, b) => a.name.length - b.name.length);
    const buttons = found
      .slice(0, MOST_SHOWN)
      .map(({ name }) => button(() => addressBar.go(name), { value: name, title: name }, name));
    list.replaceChildren(...buttons);
    const more = found.length - buttons.length;
    const none = wanted && !found[0] ? t('No such map') : '';
    setText(byId('maps-note'), more > 0 ? t('{more} more: type to narrow', { more }) : none);
    markCurrent();
  };

  search.oninput = fill;
  search.onkeydown = ({ key, isComposing }) => {
    if (key === 'Enter' && !isComposing) list.querySelector('button')?.click();
  };

  watch(viewer, ['map'], async () => {
    const latest = await viewer.maps();
    // Filling it again would lose the focus and the scroll position.
    if (JSON.stringify(latest) === JSON.stringify(maps)) return markCurrent();
    maps = latest;
    search.hidden = maps.length <= FEW_MAPS;
    assign(search, { placeholder: t('Find among {count} maps', { count: maps.length }) });
    fill();
  });
}
