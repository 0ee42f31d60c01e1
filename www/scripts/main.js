import { AddressBar } from './address-bar.js';
import { byId } from './dom.js';
import { createViewer, isBackend } from './loader.js';
import { messageOf, showFailure, showNotice } from './messages.js';

const query = new URLSearchParams(location.search);
const hasPanel = query.get('panel') !== '0';
/** @type {(text: string) => void} */
const notify = hasPanel ? showNotice : console.info;

function chosenBackend() {
  const name = query.get('backend');
  if (name && isBackend(name)) return name;
  if (name) notify(`There is no back end “${name}”: the choices are webgpu and webgl2.`);
  return undefined;
}

async function start() {
  const canvas = byId('view', HTMLCanvasElement);
  const [viewer, panel] = await Promise.all([
    createViewer(canvas, chosenBackend()),
    hasPanel ? import('./panel/panel.js') : undefined,
  ]);
  viewer.addEventListener('error', (event) => showFailure('The viewer has stopped', event.detail));

  const data = query.getAll('data').filter(Boolean);
  // `realmview publish --data-url` leaves this in the page.
  const ownData = document.querySelector('meta[name=realmview-data]')?.getAttribute('content');
  const addressBar = new AddressBar(viewer, ownData && data.length === 0 ? [ownData] : data, notify);
  await addressBar.read();
  const changes = document.querySelector('meta[name=realmview-changes]')?.getAttribute('content');
  if (changes) (await import('./changes.js')).followChanges(viewer, changes, notify);
  panel?.showPanel(viewer, data, (map) => addressBar.go(map), !changes && data.length === 0);
  // Taking the focus inside a frame would take it from the page around it.
  if (window === top) canvas.focus({ focusVisible: false });
  window.viewer = viewer;
}

start().catch((error) => {
  const lacksGpu = error?.name === 'NotSupportedError';
  const advice = lacksGpu
    ? ' Turn on hardware acceleration in its settings, or try a current Chrome, Firefox or Safari.'
    : '';
  showFailure('realmview cannot start', messageOf(error) + advice);
});
