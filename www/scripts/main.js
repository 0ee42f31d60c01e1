import { AddressBar } from './address-bar.js';
import { followDevice } from './device.js';
import { withStyles } from './dom.js';
import { startLanguage } from './language.js';
import { isBackend } from './loader.js';
import { followMaps, messageOf, showFailure, showNotice } from './messages.js';
import { holdStill } from './settings.js';
import { readSite } from './site.js';
import { backend, canvas, starting } from './start.js';
import { t } from './words.js';

const hasPanel = new URLSearchParams(location.search).get('panel') !== '0';
/** @type {typeof showNotice} */
const notify = hasPanel ? showNotice : (words) => console.info(String(words));

/** @param {unknown} error */
const warn = (error) => notify(messageOf(error));

async function start() {
  const translated = startLanguage().catch(warn);
  const site = readSite(notify);
  if (backend && !isBackend(backend)) {
    notify(t('There is no back end “{backend}”: the choices are webgpu and webgl2.', { backend }));
  }

  const viewer = await starting;
  followMaps(viewer);
  followDevice(viewer, notify);
  holdStill(viewer);
  const addressBar = new AddressBar(viewer, site, notify);
  const [, panel] = await Promise.all([
    addressBar.read(),
    hasPanel ? withStyles(import('./panel/panel.js'), 'panel', 'controls', 'sources', 'inspect').catch(warn) : null,
    site.changes && import('./changes.js').then((it) => it.followChanges(viewer, site.changes, notify), warn),
    translated,
  ]);
  panel?.showPanel(viewer, addressBar, site);
  // Taking the focus inside a frame would take it from the page around it.
  if (window === top) canvas.focus({ focusVisible: false });
  window.viewer = viewer;
}

start().catch((error) => {
  const lacksGpu = error?.name === 'NotSupportedError';
  const advice = t('Turn on hardware acceleration in its settings, or try a current Chrome, Firefox or Safari.');
  showFailure(t('realmview cannot start'), t(messageOf(error)), lacksGpu ? advice : '');
});
