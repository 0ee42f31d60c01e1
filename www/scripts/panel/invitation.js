// Offers the tour where the demo worlds are open, and starts it.

import { byId } from '../dom.js';
import { recall, remember } from '../memory.js';
import { onFirstUse } from './lazy.js';
import { isTyping, watch } from './watch.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Viewer } from '../types.js' */

const DEMO_MAPS = ['island', 'town', 'cave'];

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 */
export function offerTour(viewer, addressBar) {
  const [start, invitation] = [byId('tour-start'), byId('invitation')];
  const tour = onFirstUse(async () => new (await import('../tour/tour.js')).Tour(viewer, addressBar), 'tour');
  let isInviting = !recall('invited');

  const stopInviting = () => {
    isInviting = false;
    invitation.hidden = true;
    remember('invited', 'yes');
  };
  const begin = () => {
    stopInviting();
    tour((it) => it.begin());
  };
  start.onclick = byId('invitation-accept').onclick = begin;
  byId('invitation-close').onclick = () => {
    stopInviting();
    byId('view').focus({ focusVisible: false });
  };
  addEventListener('keydown', (event) => {
    const isPlainT = event.key === 't' && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isPlainT && !isTyping(event) && !start.hidden && !document.querySelector('dialog[open]')) begin();
  });

  const resume = () => {
    if (!new URLSearchParams(location.search).has('tour') || start.hidden) return;
    stopInviting();
    tour((it) => it.follow());
  };
  addressBar.addEventListener('step', resume);
  watch(viewer, ['map'], async () => {
    const names = (await viewer.maps()).map(({ name }) => name);
    const wasOffered = !start.hidden;
    start.hidden = !DEMO_MAPS.every((name) => names.includes(name));
    invitation.hidden = start.hidden || !isInviting || !DEMO_MAPS.includes(viewer.map()?.name ?? '');
    if (!wasOffered) resume();
  });
}
