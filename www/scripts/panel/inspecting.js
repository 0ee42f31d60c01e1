// Listens for what starts the inspector, the markers and the library browser. Each loads on its first use.

import { byId, setText } from '../dom.js';
import { messageOf } from '../messages.js';
import { onFirstUse } from './lazy.js';
import { watch } from './watch.js';

/** @import { Viewer } from '../types.js' */

/** Files of markers. */
export const TABLES = /\.[ct]sv$/i;

/** @param {Viewer} viewer */
export function showInspecting(viewer) {
  const libraries = onFirstUse(() => import('../inspect/libraries.js'), 'library');
  /** @param {import('../types.js').CellLayer} [layer] */
  const browse = (layer) => libraries((it) => it.browse(viewer, layer));
  const inspector = onFirstUse(
    async () => new (await import('../inspect/inspector.js')).Inspector(viewer, browse),
    'spot',
  );
  const markers = onFirstUse(async () => new (await import('../inspect/markers.js')).Markers(viewer, inspector));

  /** @param {[number, number]} point */
  const inspectAt = (point) => {
    const [map, picked] = [viewer.map()?.name, viewer.pick(...point)];
    inspector(async (card) => {
      const spot = await picked;
      // A click on a portal has led elsewhere by now.
      if (viewer.map()?.name === map) card.show(spot?.position);
    });
  };
  viewer.addEventListener('tap', (event) => {
    if (!viewer.map()) return;
    if (!byId('spot').hidden && !byId('spot-walks', HTMLInputElement).checked) event.preventDefault();
    inspectAt(event.detail);
  });
  const view = byId('view');
  view.addEventListener('keydown', ({ key }) => {
    if (key === 'Enter' && viewer.map()) inspectAt([view.clientWidth / 2, view.clientHeight / 2]);
  });

  byId('jump').onsubmit = async (event) => {
    event.preventDefault();
    const [line, note] = [byId('jump-line', HTMLInputElement), byId('jump-note')];
    try {
      const place = await viewer.locate(line.value);
      setText(note, '');
      await inspector((card) => card.visit(place));
    } catch (error) {
      setText(note, messageOf(error));
    }
    line.ariaInvalid = String(note.textContent !== '');
  };

  /** @param {File[]} files */
  const showMarkers = (files) => files[0] && markers((it) => it.load(files[0]));
  /** @param {FileList | null | undefined} files */
  const tablesAmong = (files) => [...(files ?? [])].filter((it) => TABLES.test(it.name) && !it.webkitRelativePath);
  const chooser = byId('markers-input', HTMLInputElement);
  byId('markers-open').onclick = () => chooser.click();
  addEventListener('drop', (event) => showMarkers(tablesAmong(event.dataTransfer?.files)), { capture: true });
  /** @param {Event} event */
  const onChosen = ({ target }) => {
    if (target instanceof HTMLInputElement && target !== chooser) showMarkers(tablesAmong(target.files));
  };
  addEventListener('change', onChosen, { capture: true });
  chooser.onchange = () => {
    showMarkers([...(chooser.files ?? [])]);
    // Otherwise choosing the same file again would send no event.
    chooser.value = '';
  };

  byId('libraries-open').onclick = () => browse();
  watch(viewer, ['map'], () => {
    const kind = viewer.map()?.kind;
    byId('libraries-open').hidden = kind === 'terrain';
    byId('jump-line', HTMLInputElement).placeholder = kind === 'mir' ? '@move X Y' : '.go xyz X Y Z map';
  });
}
