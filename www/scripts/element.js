// <realm-view>: a viewer that lives as long as its element is in the document. See docs/embedding.md.

import { createViewer, isBackend } from './loader.js';

/** @import { Viewer, ViewerEvents } from './types.js' */

/** @type {(keyof ViewerEvents)[]} */
const EVENTS = ['map', 'view', 'settings', 'progress', 'problems', 'device', 'error', 'tap'];

// Unlike a <style>, a constructed sheet needs no exception in the host's Content-Security-Policy.
const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host { display: block; position: relative; aspect-ratio: 16 / 9; overflow: hidden; background: #141a22; }
  :host([hidden]), p:empty { display: none; }
  canvas, p { position: absolute; inset: 0; width: 100%; height: 100%; box-sizing: border-box; outline-offset: -2px; }
  p { display: grid; place-content: center; margin: 0; padding: 1em; background: #141a22; color: #e8ecf1; }
`);

/**
 * A page may hold only a few WebGL contexts, and one that waits for garbage collection can push a live one out.
 * @param {Viewer} viewer
 * @param {HTMLCanvasElement} canvas
 */
function discard(viewer, canvas) {
  viewer.dispose();
  canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
}

export class RealmView extends HTMLElement {
  static observedAttributes = ['data', 'map', 'view', 'settings'];

  #shadow = this.attachShadow({ mode: 'open', delegatesFocus: true });
  #message = Object.assign(document.createElement('p'), { role: 'alert', part: 'message' });
  /** Set from connection to disconnection. A canvas keeps its back end for good, so each viewer gets a new one.
   * @type {HTMLCanvasElement | undefined} */
  #canvas;
  /** @type {Viewer | undefined} */
  #viewer;
  /** @type {PromiseWithResolvers<Viewer>} */
  #ready = Promise.withResolvers();
  /** Attributes that have changed since the viewer last followed them. @type {Set<string>} */
  #changed = new Set();

  /** The viewer, once it can take calls. */
  get viewer() {
    return this.#viewer;
  }

  /** The viewer, once the map that the attributes name has opened or failed to. It rejects if none can be made. */
  get ready() {
    return this.#ready.promise;
  }

  connectedCallback() {
    if (this.#canvas) return;
    const canvas = Object.assign(document.createElement('canvas'), { role: 'application', ariaLabel: 'Map view' });
    this.#canvas = canvas;
    this.#message.textContent = '';
    this.#shadow.adoptedStyleSheets = [STYLE];
    this.#shadow.replaceChildren(canvas, this.#message);

    const { promise, resolve, reject } = this.#ready;
    this.#start(canvas).then(resolve, reject);
    promise.catch((error) => this.#fail(error));
  }

  disconnectedCallback() {
    // Moving an element disconnects it and at once connects it again, and must keep the viewer.
    queueMicrotask(() => {
      if (this.isConnected || !this.#canvas) return;
      if (this.#viewer) discard(this.#viewer, this.#canvas);
      this.#viewer = this.#canvas = undefined;
      this.#shadow.replaceChildren();
      this.#ready.reject(new DOMException('the element was removed', 'AbortError'));
      this.#ready = Promise.withResolvers();
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} after
   */
  attributeChangedCallback(name, before, after) {
    if (before === after) return;
    this.#changed.add(name);
    // Attributes that are set together make one call.
    queueMicrotask(() => this.#follow());
  }

  /** @param {HTMLCanvasElement} canvas */
  async #start(canvas) {
    const backend = this.getAttribute('backend') || undefined;
    if (backend !== undefined && !isBackend(backend))
      throw new RangeError(`backend must be webgpu or webgl2, not "${backend}"`);
    const viewer = await createViewer(canvas, backend, this.getAttribute('builtin') || undefined);
    if (canvas !== this.#canvas) {
      discard(viewer, canvas);
      return viewer;
    }

    this.#viewer = viewer;
    for (const type of EVENTS) {
      viewer.addEventListener(type, (event) => {
        const { detail, cancelable } = event;
        if (type === 'map' || type === 'error') this.#message.textContent = type === 'error' ? String(detail) : '';
        if (type === 'device' && detail === 'restored') this.#message.textContent = '';
        if (!this.dispatchEvent(new CustomEvent(type, { detail, cancelable }))) event.preventDefault();
      });
    }
    this.#changed = new Set(RealmView.observedAttributes.filter((name) => this.hasAttribute(name)));
    await this.#follow();
    return viewer;
  }

  async #follow() {
    const [viewer, changed] = [this.#viewer, this.#changed];
    if (!viewer || changed.size === 0) return;
    this.#changed = new Set();
    try {
      const [view, settings] = ['view', 'settings'].map((name) => this.#json(name));
      const data = this.getAttribute('data')?.trim().split(/\s+/);
      const map = this.getAttribute('map') || undefined;
      if (changed.has('data') || changed.has('map') || !viewer.map()) {
        // A view that was meant for the last map means nothing on this one.
        const isForThisMap = changed.has('view') || !viewer.map();
        if (data || map) await viewer.open({ data, map, view: isForThisMap ? view : undefined, settings });
      } else {
        if (changed.has('settings') && settings) viewer.set(settings);
        if (changed.has('view') && view) viewer.look(view);
        this.#message.textContent = '';
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {string} name */
  #json(name) {
    try {
      return JSON.parse(this.getAttribute(name) || 'null') ?? undefined;
    } catch (cause) {
      throw new SyntaxError(`the ${name} attribute is not JSON`, { cause });
    }
  }

  /** @param {any} error */
  #fail(error) {
    if (error.name === 'AbortError') return;
    this.#message.textContent = error.message;
    this.dispatchEvent(new CustomEvent('error', { detail: error.message }));
  }
}
