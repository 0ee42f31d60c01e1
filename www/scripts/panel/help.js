import { byId, element } from '../dom.js';
import { t } from '../words.js';

/** @import { Viewer } from '../types.js' */

const dialog = byId('help', HTMLDialogElement);
byId('help-close').onclick = () => dialog.close();

/** @param {Viewer} viewer */
export function toggleHelp(viewer) {
  if (dialog.open) return dialog.close();
  const entries = [
    ...viewer.help().map(({ keys, action }) => [t(keys), t(action)]),
    [t('Click, Enter'), t('Inspect that spot, or the middle of the view')],
    ...(byId('tour-start').hidden ? [] : [['T', t('Take the tour')]]),
    ['Esc', t('Close the inspector or the tour')],
    ['?', t('Show or hide this list')],
  ];
  const terms = entries.flatMap(([keys, action]) => [
    element('dt', {}, element('kbd', {}, keys)),
    element('dd', {}, action),
  ]);
  byId('help-list').replaceChildren(...terms);
  dialog.showModal();
}
