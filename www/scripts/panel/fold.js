import { byId } from '../dom.js';

/** As in panel.css, where the panel becomes a sheet along the bottom edge. */
export const isPhone = () => matchMedia('(max-width: 640px)').matches;

/** @param {boolean} isFolded */
export function setFolded(isFolded) {
  byId('panel-body').hidden = isFolded;
  byId('fold').ariaExpanded = String(!isFolded);
}
