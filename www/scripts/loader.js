// Picks the back end, downloads only its build, and makes the viewer.

import { fetchWatched, ON_ITS_WAY, persist } from './download.js';

/** @typedef {'webgpu' | 'webgl2'} Backend */
/** @typedef {import('../wasm/viewer-webgpu.js').Viewer} Viewer */

/** Best first. */
const BACKENDS = {
  webgpu: {
    label: 'WebGPU',
    // Many browsers have `navigator.gpu` and yet no adapter.
    isOffered: async () => Boolean(await navigator.gpu?.requestAdapter().catch(() => null)),
    glue: () => import('../wasm/viewer-webgpu.js'),
    wasm: new URL('../wasm/viewer-webgpu_bg.wasm', import.meta.url),
  },
  webgl2: {
    label: 'WebGL2',
    isOffered: async () => {
      const context = document.createElement('canvas').getContext('webgl2');
      context?.getExtension('WEBGL_lose_context')?.loseContext();
      return context !== null;
    },
    glue: () => import('../wasm/viewer-webgl2.js'),
    wasm: new URL('../wasm/viewer-webgl2_bg.wasm', import.meta.url),
  },
};

/**
 * @param {string} name
 * @returns {name is Backend}
 */
export const isBackend = (name) => Object.hasOwn(BACKENDS, name);

/** Bundlers would take a folder named beside `import.meta.url` for a file to copy. */
const HERE = import.meta.url;

/** @typedef {Awaited<ReturnType<(typeof BACKENDS)[Backend]['glue']>>} Build */
/** @type {Map<object, Promise<Build>>} */
const starts = new Map();

/**
 * Two viewers made at once would each start the module, and the second start would replace the first one's memory.
 * @param {(typeof BACKENDS)[Backend]} backend
 */
function startOnce(backend) {
  const download = async () => {
    const [build, response] = await Promise.all([backend.glue(), fetchWatched(backend.wasm)]);
    await build.default({ module_or_path: response });
    return build;
  };
  const start = starts.get(backend) ?? persist(download);
  starts.set(backend, start);
  start.catch(() => starts.delete(backend));
  return start;
}

/**
 * A context that is lost just after a program has linked finds none of its uniform blocks, and wgpu panics at that.
 * @param {WebGL2RenderingContext | null} gl
 */
function surviveLossWhileLinking(gl) {
  if (!gl) return;
  const plain = WebGL2RenderingContext.prototype;
  const standIn = gl.INVALID_INDEX - 1;
  gl.getUniformBlockIndex = (program, name) => Math.min(plain.getUniformBlockIndex.call(gl, program, name), standIn);
  gl.uniformBlockBinding = (program, index, binding) => {
    if (index !== standIn) plain.uniformBlockBinding.call(gl, program, index, binding);
  };
}

const loadLocalFiles = async () => new (await persist(() => import('./local-files.js'))).LocalFiles();

// Bundlers find a worker only in this very form.
const toolsWorker = () => new Worker(new URL('tools-worker.js', import.meta.url), { type: 'module' });
const decoderWorker = () => new Worker(new URL('worker.js', import.meta.url), { type: 'module' });

/** Gets the first decoders ready while the viewer downloads, on one copy of their module. */
class Workers {
  /** @type {Set<Worker>} */
  #spares = new Set([decoderWorker(), decoderWorker()]);
  /** Those made so far, which must not be taken for dead while that copy is on its way. @type {Worker[]} */
  #waiting = [];
  /** @type {Promise<WebAssembly.Module | undefined> | undefined} */
  #module = fetchWatched(new URL('../wasm/decoder_bg.wasm', import.meta.url), () => {
    for (const worker of this.#waiting) worker.dispatchEvent(new MessageEvent('message', { data: ON_ITS_WAY }));
  })
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes))
    .catch(() => undefined);

  constructor() {
    for (const spare of this.#spares) spare.onerror = () => this.#spares.delete(spare);
  }

  /** @param {'decoder' | 'tools'} kind */
  make(kind) {
    if (kind === 'tools') return toolsWorker();
    const [worker = decoderWorker()] = this.#spares;
    this.#spares.delete(worker);
    if (this.#module) this.#waiting.push(worker);
    Promise.resolve(this.#module).then((module) => worker.postMessage(module));
    return worker;
  }

  /** Later workers replace ones that failed, perhaps for want of that copy, and so fetch their own. */
  endHeadStart() {
    for (const spare of this.#spares) spare.terminate();
    this.#spares.clear();
    this.#module = undefined;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Backend} [only] Without it, the best that the browser offers.
 * @param {string} [builtin] The address of the folder with our own Mir actors.
 * @returns {Promise<Viewer>}
 */
export async function createViewer(canvas, only, builtin = new URL('../builtin/', HERE).href) {
  const candidates = only ? [BACKENDS[only]] : Object.values(BACKENDS);
  // Either back end needs them, and the browser can take half a second to say which it offers.
  const workers = new Workers();
  try {
    for (const backend of candidates) {
      if (!(await backend.isOffered())) continue;
      const { Viewer } = await startOnce(backend);
      const viewer = await Viewer.create(canvas, workers.make.bind(workers), loadLocalFiles, builtin);
      if (backend === BACKENDS.webgl2) surviveLossWhileLinking(canvas.getContext('webgl2'));
      return viewer;
    }
  } finally {
    workers.endHeadStart();
  }
  const labels = candidates.map((backend) => backend.label).join(' or ');
  throw new DOMException(`This browser does not offer ${labels}.`, 'NotSupportedError');
}
