// The panel. Like each of its parts, it uses only the viewer's public API.

import { byId, setText } from '../dom.js';
import { switchLanguage } from '../language.js';
import { showError } from '../messages.js';
import { t } from '../words.js';
import { showControls } from './controls.js';
import { showFigures } from './figures.js';
import { isPhone, setFolded } from './fold.js';
import { showInspecting } from './inspecting.js';
import { offerTour } from './invitation.js';
import { onFirstOpening, onFirstUse } from './lazy.js';
import { showMaps } from './maps.js';
import { showOverview } from './overview.js';
import { showProblems } from './problems.js';
import { showSources } from './sources.js';
import { isTyping, watch } from './watch.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Site } from '../site.js' */
/** @import { Viewer } from '../types.js' */

const KIND_NAMES = { terrain: t('Terrain'), mir: t('Mir map') };

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 * @param {Site} site
 */
export function showPanel(viewer, addressBar, site) {
  const body = byId('panel-body');
  byId('fold').onclick = () => setFolded(!body.hidden);
  setFolded(isPhone() && Boolean(viewer.map()));
  byId('language').onclick = () => switchLanguage().catch(showError);

  // After a click the keys should steer the map again; a keyboard user keeps their place.
  byId('panel').addEventListener('click', ({ detail: clicks, target }) => {
    if (clicks > 0 && target instanceof Element && !target.closest('select, [type=search], [type=number], #problems')) {
      byId('view').focus({ focusVisible: false });
    }
  });

  byId('panel').hidden = false;
  showHeading(viewer, site);
  showInspecting(viewer);
  showMaps(viewer, addressBar);
  offerTour(viewer, addressBar);
  showSources(viewer, addressBar, site);
  showProblems(viewer, addressBar);
  for (const show of [showOverview, showControls, showFigures, offerHelp]) show(viewer);

  onFirstOpening('exports', async () => (await import('./exports.js')).showExports(viewer));
  onFirstOpening('comparison', async () => (await import('./comparison.js')).showComparison(viewer, addressBar));
  watch(viewer, ['map'], () => {
    byId('exports').hidden = !viewer.map();
    byId('comparison').hidden = viewer.map()?.kind !== 'terrain';
  });
}

/**
 * @param {Viewer} viewer
 * @param {Site} site
 */
function showHeading(viewer, site) {
  const bar = byId('progress', HTMLProgressElement);
  let progress = { pending: 0, done: 0 };
  const update = () => {
    const { pending, done } = progress;
    const map = viewer.map();
    setText(byId('map-title'), map?.title ?? map?.name ?? 'realmview');
    const atRest = map ? KIND_NAMES[map.kind] : t('No map');
    setText(byId('status'), pending > 0 ? t('Loading, {pending} to go', { pending }) : atRest);
    bar.hidden = pending === 0;
    bar.value = done / Math.max(1, done + pending);
  };
  viewer.addEventListener('progress', (event) => {
    progress = event.detail;
    update();
  });
  watch(viewer, ['map'], async () => {
    update();
    const addresses = viewer.map() ? (await viewer.sources()).map(({ url }) => url) : site.data;
    setText(byId('foreign-data'), site.tellForeign(addresses));
  });
}

/** @param {Viewer} viewer */
function offerHelp(viewer) {
  const help = onFirstUse(() => import('./help.js'), 'help');
  const toggle = () => help((it) => it.toggleHelp(viewer));
  byId('help-open').onclick = toggle;
  addEventListener('keydown', (event) => {
    // A Chinese input method may send its own question mark.
    if (['?', '？'].includes(event.key) && !isTyping(event)) toggle();
  });
}
