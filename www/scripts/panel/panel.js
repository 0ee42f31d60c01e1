// The panel. Like each of its parts, it uses only the viewer's public API.

import { byId, setText } from '../dom.js';
import { showComparison } from './comparison.js';
import { showControls } from './controls.js';
import { showExports } from './exports.js';
import { showFigures } from './figures.js';
import { showHelp } from './help.js';
import { showInspecting } from './inspecting.js';
import { showMaps } from './maps.js';
import { showOverview } from './overview.js';
import { showProblems } from './problems.js';
import { showSources } from './sources.js';

/** @import { Viewer } from '../types.js' */

/** As in panel.css, where the panel becomes a sheet along the bottom edge. */
const PHONE = '(max-width: 640px)';
const KIND_NAMES = { terrain: 'Terrain', mir: 'Mir map' };

/**
 * @param {Viewer} viewer
 * @param {string[]} data The addresses of the data roots.
 * @param {(map: string) => void} openMap
 * @param {boolean} isShowcase Whether the maps are the site's, and not ones that the visitor asked for.
 */
export function showPanel(viewer, data, openMap, isShowcase) {
  const [fold, body] = [byId('fold'), byId('panel-body')];
  /** @param {boolean} isFolded */
  const setFolded = (isFolded) => {
    body.hidden = isFolded;
    fold.ariaExpanded = String(!isFolded);
  };
  fold.onclick = () => setFolded(!body.hidden);
  setFolded(matchMedia(PHONE).matches && Boolean(viewer.map()));

  // After a click the keys should steer the map again; a keyboard user keeps their place.
  body.addEventListener('click', ({ detail: clicks, target }) => {
    if (clicks > 0 && target instanceof Element && !target.closest('select, [type=search], [type=number], #problems')) {
      byId('view').focus({ focusVisible: false });
    }
  });

  byId('panel').hidden = false;
  showHeading(viewer);
  showInspecting(viewer);
  showForeignHosts(data);
  showMaps(viewer, openMap);
  showSources(viewer, isShowcase);
  showProblems(viewer, openMap);
  for (const show of [showOverview, showControls, showExports, showComparison, showFigures, showHelp]) show(viewer);
}

/** @param {Viewer} viewer */
function showHeading(viewer) {
  const bar = byId('progress', HTMLProgressElement);
  let progress = { pending: 0, done: 0 };
  const update = () => {
    const { pending, done } = progress;
    const map = viewer.map();
    setText(byId('map-title'), map?.title ?? map?.name ?? 'realmview');
    setText(byId('status'), pending > 0 ? `Loading, ${pending} to go` : map ? KIND_NAMES[map.kind] : 'No map');
    bar.hidden = pending === 0;
    bar.value = done / Math.max(1, done + pending);
  };
  viewer.addEventListener('progress', (event) => {
    progress = event.detail;
    update();
  });
  viewer.addEventListener('map', update);
  update();
}

/**
 * A link can name anyone's data, which should not pass for this site's own.
 * @param {string[]} data
 */
function showForeignHosts(data) {
  const urls = data.filter((root) => URL.canParse(root, location.href)).map((root) => new URL(root, location.href));
  const hosts = new Set(urls.filter((url) => url.origin !== location.origin).map((url) => url.host));
  if (hosts.size > 0) byId('foreign-data').textContent = `Data from ${[...hosts].join(', ')}`;
}
