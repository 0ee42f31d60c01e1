// Draws the current terrain view in each blend mode, and tabulates what each costs.

import { assign, byId, element } from '../dom.js';
import { showError } from '../messages.js';
import { nest } from '../settings.js';
import { t } from '../words.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Stats, Viewer } from '../types.js' */

/** The best round counts: a mode's first frame also pays for compiling its shaders. */
const ROUNDS = 3;

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 */
export function showComparison(viewer, addressBar) {
  const [button, table] = [byId('compare'), byId('comparison-table')];
  /** Undoes the measuring. Set while it runs. @type {(() => void) | undefined} */
  let restore;

  async function measure() {
    const control = viewer.controls().find(({ name }) => name === 'blend');
    if (restore || control?.type !== 'choice') return;
    const { blend, time } = viewer.settings();
    const ours = () => viewer.set(nest(Object.entries({ blend, time })));
    restore = ours;
    assign(button, { ariaDisabled: 'true', textContent: t('Measuring…') });
    /** @type {Map<string, Stats[]>} */
    const samples = new Map(control.options.map((mode) => [mode, []]));
    try {
      for (let round = 0; round < ROUNDS; round++) {
        for (const [mode, frames] of samples) {
          // With the clock running, a frame's time would include its wait behind the one before.
          viewer.set(nest(Object.entries({ blend: mode, time: time ?? 0 })));
          await viewer.settled();
          if (restore !== ours) return;
          frames.push(viewer.stats());
        }
      }
      byId('comparison-rows').replaceChildren(...[...samples].map(([mode, frames]) => rowFor(mode, frames)));
      table.hidden = false;
      button.scrollIntoView({ block: 'nearest' });
    } finally {
      if (restore === ours) finish();
    }
  }

  function finish() {
    restore?.();
    restore = undefined;
    assign(button, { ariaDisabled: null, textContent: t('Measure on this view') });
  }

  button.onclick = () => measure().catch(showError);
  // Settings reach only the scene that is open, so they are put back before the panel opens another.
  addressBar.addEventListener('leave', finish);
  viewer.addEventListener('map', () => {
    restore = undefined;
    finish();
    table.hidden = true;
  });
}

/**
 * @param {string} mode
 * @param {Stats[]} frames
 */
function rowFor(mode, frames) {
  /** @param {'draws' | 'frameMs' | 'gpuMs'} figure */
  const least = (figure) => Math.min(...frames.map((frame) => frame[figure]));
  const cells = [String(least('draws')), least('frameMs').toFixed(1), least('gpuMs').toFixed(1)];
  return element('tr', {}, element('th', { scope: 'row' }, t(mode)), ...cells.map((text) => element('td', {}, text)));
}
