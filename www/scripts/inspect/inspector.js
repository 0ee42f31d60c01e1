// The card that tells about one spot.

import { byId, element, setText } from '../dom.js';
import { messageOf } from '../messages.js';
import { t } from '../words.js';
import { describeCell, describeGround } from './facts.js';

/** @import { CellLayer, MapLocation, Viewer } from '../types.js' */

/** Narrower than this, the open card would cover the ground that a Mir player is walking on. */
const NARROW = '(max-width: 900px)';
const NOTHING_THERE = {
  terrain: t('The map has no readable tile at this point.'),
  mir: t('This cell is outside the map.'),
};

export class Inspector {
  #viewer;
  #browse;
  #card = byId('spot');
  #body = byId('spot-body');
  /** @type {{map?: string, position: (number | undefined)[]} | undefined} */
  #shown;

  /**
   * @param {Viewer} viewer
   * @param {(layer: CellLayer) => void} browse
   */
  constructor(viewer, browse) {
    this.#viewer = viewer;
    this.#browse = browse;
    byId('spot-close').onclick = () => this.show(undefined);
    byId('spot-fold').onclick = () => this.#fold(!this.#body.hidden);
    byId('spot-copy').onclick = () => this.#copy();
    this.#fold(viewer.map()?.kind === 'mir' && matchMedia(NARROW).matches);
    for (const target of [this.#card, byId('view')]) {
      target.addEventListener('keydown', ({ key }) => key === 'Escape' && this.show(undefined));
    }
    // After a reload the same spot is told anew.
    viewer.addEventListener('map', () => {
      if (this.#shown) this.show(this.#shown.map === viewer.map()?.name ? this.#shown.position : undefined);
    });
  }

  /** @param {MapLocation} place */
  async visit({ map, position }) {
    if (map !== this.#viewer.map()?.name) await this.#viewer.open({ map });
    this.#viewer.goTo(...position);
    await this.show(position);
  }

  /** @param {(number | undefined)[] | undefined} position Without one, the card closes. */
  async show(position) {
    const [viewer, map] = [this.#viewer, this.#viewer.map()];
    const shown = position && { map: map?.name, position };
    this.#shown = shown;
    if (!position || !map) return this.#close();

    const [x = 0, y = 0] = position;
    viewer.mark([x, y]);
    this.#card.ariaBusy = 'true';
    const inspection = await viewer.inspect(x, y).catch(messageOf);
    if (this.#shown !== shown) return;

    const isFound = inspection !== null && typeof inspection !== 'string';
    const { title, subtitle, parts } = !isFound
      ? {
          title: t('Nothing here'),
          subtitle: `${x}, ${y}`,
          parts: [element('p', {}, inspection ?? NOTHING_THERE[map.kind])],
        }
      : inspection.kind === 'terrain'
        ? describeGround(inspection)
        : describeCell(inspection, this.#browse);
    if (isFound) viewer.mark(/** @type {number[]} */ (inspection.position));
    byId('spot-command-row').hidden = !isFound;
    byId('spot-command').textContent = isFound ? inspection.command : '';
    setText(byId('spot-copy'), t('Copy'));
    byId('spot-walks-row').hidden = map.kind !== 'mir';
    byId('spot-facts').replaceChildren(...parts);
    this.#card.hidden = false;
    this.#card.ariaBusy = 'false';
    setText(byId('spot-title'), title);
    setText(byId('spot-subtitle'), subtitle);
  }

  #close() {
    if (this.#card.contains(document.activeElement)) byId('view').focus({ focusVisible: false });
    this.#card.hidden = true;
    this.#viewer.mark(null);
  }

  /** @param {boolean} isFolded */
  #fold(isFolded) {
    this.#body.hidden = isFolded;
    byId('spot-fold').ariaExpanded = String(!isFolded);
  }

  async #copy() {
    const command = byId('spot-command');
    try {
      await navigator.clipboard.writeText(command.textContent);
      setText(byId('spot-copy'), t('Copied'));
    } catch {
      // A page that is not served over https has no clipboard.
      getSelection()?.selectAllChildren(command);
      setText(byId('spot-copy'), t('Press Ctrl+C'));
    }
  }
}
