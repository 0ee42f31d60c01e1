// Draws the current terrain view in each blend mode, and tabulates what each costs.

import { byId, element } from '../dom.js';
import { messageOf, showNotice } from '../messages.js';
import { nest } from '../settings.js';
import { watch } from './watch.js';

/** @import { Stats, Viewer } from '../types.js' */

/** The best round counts: a mode's first frame also pays for compiling its shaders. */
const ROUNDS = 3;

/** @param {Viewer} viewer */
export function showComparison(viewer) {
  const [button, table] = [byId('compare'), byId('comparison-table')];
  /** Undoes the measuring. Set while it runs. @type {(() => void) | undefined} */
  let restore;

  async function measure() {
    const control = viewer.controls().find(({ name }) => name === 'blend');
    if (restore || control?.type !== 'choice') return;
    const { blend, time } = viewer.settings();
    const ours = () => viewer.set(nest(Object.entries({ blend, time })));
    restore = ours;
    Object.assign(button, { ariaDisabled: 'true', textContent: 'Measuring…' });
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
    Object.assign(button, { ariaDisabled: null, textContent: 'Measure on this view' });
  }

  button.onclick = () => measure().catch((error) => showNotice(messageOf(error)));
  // Settings reach only the scene that is open, so they are put back before the panel opens another.
  byId('maps').addEventListener('click', finish, { capture: true });
  watch(viewer, ['map'], () => {
    restore = undefined;
    finish();
    byId('comparison').hidden = viewer.map()?.kind !== 'terrain';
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
  return element('tr', {}, element('th', { scope: 'row' }, mode), ...cells.map((text) => element('td', {}, text)));
}
