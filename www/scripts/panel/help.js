import { byId, element } from '../dom.js';

/** @import { Viewer } from '../types.js' */

/** @param {Viewer} viewer */
export function showHelp(viewer) {
  const dialog = byId('help', HTMLDialogElement);
  const open = () => {
    const entries = [
      ...viewer.help(),
      { keys: 'Click, Enter', action: 'Inspect that spot, or the middle of the view' },
      { keys: '?', action: 'Show or hide this list' },
    ];
    const terms = entries.flatMap(({ keys, action }) => [
      element('dt', {}, element('kbd', {}, keys)),
      element('dd', {}, action),
    ]);
    byId('help-list').replaceChildren(...terms);
    dialog.showModal();
  };

  byId('help-open').onclick = open;
  byId('help-close').onclick = () => dialog.close();
  addEventListener('keydown', ({ key, target }) => {
    if (key !== '?' || (target instanceof HTMLInputElement && target.type === 'search')) return;
    if (dialog.open) dialog.close();
    else open();
  });
}
