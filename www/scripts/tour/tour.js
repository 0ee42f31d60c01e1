// The tour's card. The address names the stop, so each is a link, and Back and Forward move through the tour.

import { assign, button, byId, element, setText } from '../dom.js';
import { formatHash, parseHash } from '../link.js';
import { showNotice } from '../messages.js';
import { isPhone, setFolded } from '../panel/fold.js';
import { poll } from '../panel/watch.js';
import { defaults, flatten, nest } from '../settings.js';
import { named, t } from '../words.js';
import { STOPS } from './stops.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Viewer } from '../types.js' */
/** @import { Stop } from './stops.js' */

/** The stops are framed for a wide window. An upright phone needs a wider lens to see as much. */
const UPRIGHT_WIDENING = 1.4;

/** @param {Stop} stop */
const titleOf = ({ id, title }) => named(`tour ${id} title`, title);

/** @param {Stop} stop */
function addressOf({ id, map, hash }) {
  const url = new URL(location.href);
  url.searchParams.set('map', map);
  url.searchParams.set('tour', id);
  const link = parseHash(`#v=1&${hash}`);
  if (link.view && innerHeight > innerWidth) {
    if ('fov' in link.view) link.view.fov *= UPRIGHT_WIDENING;
    else link.view.zoom /= UPRIGHT_WIDENING;
  }
  url.hash = formatHash(link);
  return url.href;
}

export class Tour {
  #viewer;
  #addressBar;
  #card = byId('tour');
  /** @type {Stop | undefined} */
  #stop;
  #wasFolded = false;
  /** @type {[HTMLButtonElement, import('../settings.js').Entry[]][]} */
  #choices = [];

  /**
   * @param {Viewer} viewer
   * @param {AddressBar} addressBar
   */
  constructor(viewer, addressBar) {
    this.#viewer = viewer;
    this.#addressBar = addressBar;
    byId('tour-stops').append(...STOPS.map((stop) => element('li', {}, this.#link(element('a'), stop))));
    byId('tour-close').onclick = byId('tour-finish').onclick = () => this.#end();
    this.#card.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const stop = this.#stop && step && !event.altKey && STOPS[STOPS.indexOf(this.#stop) + step];
      if (stop) this.#visit(stop);
    };
    addEventListener('keydown', ({ key }) => key === 'Escape' && this.#isOnTop() && this.#end(), { capture: true });
    addressBar.addEventListener('step', () => this.follow());
    // Each kind of scene keeps its settings, and a stop's would greet the visitor on their return to it.
    addressBar.addEventListener('leave', () => this.#stop && viewer.set(nest(defaults(viewer))));
    viewer.addEventListener('settings', () => this.#markChoice());
    poll(viewer, byId('tour-figure'), () => setText(byId('tour-figure'), this.#stop?.figure?.(viewer.stats()) ?? ''));
  }

  async begin() {
    if (!this.#stop) await this.#visit(STOPS[0]);
    byId(this.#stop === STOPS.at(-1) ? 'tour-finish' : 'tour-next').focus();
  }

  /** Shows the stop that the address names, if any. */
  follow() {
    const id = new URLSearchParams(location.search).get('tour');
    const stop = STOPS.find((stop) => stop.id === id && stop.map === this.#viewer.map()?.name);
    if (id !== null && !stop) showNotice(t('The tour has no stop “{id}” on this map.', { id }));
    if (stop === this.#stop) return;
    if (!this.#stop) this.#wasFolded = Boolean(byId('panel-body').hidden);
    if (!this.#stop || !stop) setFolded(Boolean(stop) || this.#wasFolded || isPhone());
    const hadFocus = this.#card.contains(document.activeElement);
    this.#stop = stop;
    this.#card.hidden = !stop;
    if (stop) this.#show(stop);
    if (hadFocus && !document.activeElement?.closest('#tour :is(a, button):not([hidden])')?.checkVisibility()) {
      if (stop) this.begin();
      else byId('view').focus({ focusVisible: false });
    }
  }

  /** @param {Stop} stop */
  #show(stop) {
    const place = STOPS.indexOf(stop);
    setText(byId('tour-count'), `${place + 1} / ${STOPS.length}`);
    setText(byId('tour-title'), titleOf(stop));
    setText(byId('tour-text'), named(`tour ${stop.id} text`, stop.text));
    setText(byId('tour-figure'), '');
    for (const [nth, link] of byId('tour-stops').querySelectorAll('a').entries()) {
      link.ariaCurrent = nth === place ? 'step' : null;
    }
    this.#link(byId('tour-previous', HTMLAnchorElement), STOPS[place - 1]);
    this.#link(byId('tour-next', HTMLAnchorElement), STOPS[place + 1]);
    byId('tour-finish').hidden = place < STOPS.length - 1;

    this.#choices = stop.choices.map(([label, hash]) => {
      const { settings } = parseHash(`#v=1&${hash}`);
      return [button(() => this.#viewer.set(nest(settings)), {}, label), settings];
    });
    byId('tour-choices').replaceChildren(...this.#choices.map(([choice]) => choice));
    this.#markChoice();
  }

  #markChoice() {
    const current = flatten(this.#viewer.settings());
    for (const [choice, settings] of this.#choices) {
      choice.ariaPressed = String(settings.every(([name, value]) => current.get(name) === value));
    }
  }

  /**
   * @param {HTMLAnchorElement} link
   * @param {Stop | undefined} stop
   */
  #link(link, stop) {
    link.hidden = !stop;
    if (!stop) return link;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#visit(stop);
    };
    return assign(link, { href: addressOf(stop), title: titleOf(stop) });
  }

  /** @param {Stop} stop */
  #visit(stop) {
    return this.#addressBar.visit(addressOf(stop), stop.placesHero);
  }

  #isOnTop() {
    return Boolean(this.#stop) && byId('spot').hidden && !document.querySelector('dialog[open]');
  }

  /** Leaves the visitor where they are, with the usual settings. */
  #end() {
    const url = new URL(location.href);
    url.searchParams.delete('tour');
    history.pushState(null, '', url);
    this.#viewer.set(nest(defaults(this.#viewer)));
    this.follow();
  }
}
