import { byId, element } from '../dom.js';
import { watch } from './watch.js';

/** @import { MapInfo, Viewer } from '../types.js' */

/** With more maps than this, they are a list under a search box. */
const FEW_MAPS = 6;
const MOST_SHOWN = 100;

/**
 * @param {Viewer} viewer
 * @param {(map: string) => void} openMap
 */
export function showMaps(viewer, openMap) {
  const [list, search] = [byId('maps'), byId('map-search', HTMLInputElement)];
  /** @type {MapInfo[]} */
  let maps = [];

  const markCurrent = () => {
    const current = viewer.map()?.name;
    for (const button of list.querySelectorAll('button')) button.ariaCurrent = String(button.value === current);
  };

  const fill = () => {
    const wanted = search.hidden ? '' : search.value.trim().toLowerCase();
    const found = maps.filter(({ name }) => name.toLowerCase().includes(wanted));
    // Map 1 must be found among 100 to 199.
    if (wanted) found.sort((a, b) => a.name.length - b.name.length);
    const buttons = found.slice(0, MOST_SHOWN).map(({ name, kind }) => {
      return element('button', { type: 'button', value: name, className: kind, onclick: () => openMap(name) }, name);
    });
    list.replaceChildren(...buttons);
    const more = found.length - buttons.length;
    byId('maps-note').textContent =
      more > 0 ? `${more} more: type to narrow` : wanted && !found[0] ? 'No such map' : '';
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
    search.placeholder = `Find among ${maps.length} maps`;
    fill();
  });
}
