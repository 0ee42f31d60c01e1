// Saves the view, or the map, as a file.

import { assign, byId, element, setText } from '../dom.js';
import { messageOf } from '../messages.js';
import { t } from '../words.js';
import { watch } from './watch.js';

/** @import { ExportOptions, Viewer } from '../types.js' */

/** A browser reads the file some time after the click. */
const DOWNLOAD_PATIENCE_MS = 60_000;

/** @param {Viewer} viewer */
export function showExports(viewer) {
  const [button, status] = [byId('export'), byId('export-status')];
  const [what, where, size] = ['kind', 'around', 'size'].map((name) => byId(`export-${name}`, HTMLSelectElement));

  function fitChoices() {
    const isTerrain = viewer.map()?.kind === 'terrain';
    for (const option of what.options) option.hidden = option.disabled = !isTerrain && 'terrain' in option.dataset;
    if (what.selectedOptions[0].disabled) what.value = 'picture';
    where.disabled = !isTerrain || what.value === 'screenshot';
    size.disabled = !['picture', 'gltf'].includes(what.value);
    for (const choice of [where, size]) byId(`${choice.id}-row`).hidden = choice.disabled;
  }

  async function make() {
    if (what.value === 'screenshot') {
      const file = new File([await viewer.capture()], `${viewer.map()?.name}-view.png`, { type: 'image/png' });
      return { file, range: null, warnings: [] };
    }
    const options = {
      kind: /** @type {ExportOptions['kind']} */ (what.value),
      around: where.disabled || !where.value ? undefined : Number(where.value),
      size: size.disabled ? undefined : Number(size.value),
    };
    return viewer.export(options, (done, total) => {
      setText(button, t('Exporting, {percent}%', { percent: Math.floor((100 * done) / total) }));
    });
  }

  button.onclick = async () => {
    if (button.ariaDisabled) return;
    assign(button, { ariaDisabled: 'true', textContent: t('Exporting…') });
    status.replaceChildren();
    try {
      const { file, range, warnings } = await make();
      download(file);
      const heights = range ? [t('Black is {low} yards and white is {high}.', { low: range[0], high: range[1] })] : [];
      const lines = [t('Saved {file}.', { file: file.name }), ...heights, ...warnings.slice(0, 3)];
      if (warnings.length > 3) lines.push(t('And {count} more warnings.', { count: warnings.length - 3 }));
      status.append(...lines.map((line) => element('div', {}, line)));
    } catch (error) {
      status.textContent = messageOf(error);
    } finally {
      assign(button, { ariaDisabled: null, textContent: t('Save') });
    }
  };
  what.onchange = fitChoices;
  watch(viewer, ['map'], fitChoices);
}

/** @param {File} file */
function download(file) {
  const href = URL.createObjectURL(file);
  element('a', { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}
