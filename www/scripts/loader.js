// Picks the back end, downloads only its build, and makes the viewer.

/** @typedef {'webgpu' | 'webgl2'} Backend */
/** @typedef {import('../wasm/viewer-webgpu.js').Viewer} Viewer */

/** Best first. */
const BACKENDS = {
  webgpu: {
    label: 'WebGPU',
    // Many browsers have `navigator.gpu` and yet no adapter.
    isOffered: async () => Boolean(await navigator.gpu?.requestAdapter().catch(() => null)),
    load: () => import('../wasm/viewer-webgpu.js'),
  },
  webgl2: {
    label: 'WebGL2',
    isOffered: async () => {
      const context = document.createElement('canvas').getContext('webgl2');
      context?.getExtension('WEBGL_lose_context')?.loseContext();
      return context !== null;
    },
    load: () => import('../wasm/viewer-webgl2.js'),
  },
};

/**
 * @param {string} name
 * @returns {name is Backend}
 */
export const isBackend = (name) => Object.hasOwn(BACKENDS, name);

/** Bundlers would take a folder named beside `import.meta.url` for a file to copy. */
const HERE = import.meta.url;

/** @type {Map<object, Promise<unknown>>} */
const starts = new Map();

/**
 * Two viewers made at once would each start the module, and the second start would replace the first one's memory.
 * @param {{default: () => Promise<unknown>}} build
 */
function startOnce(build) {
  const start = starts.get(build) ?? build.default();
  starts.set(build, start);
  start.catch(() => starts.delete(build));
  return start;
}

const loadLocalFiles = async () => new (await import('./local-files.js')).LocalFiles();

/** @param {'decoder' | 'tools'} kind */
const makeWorker = (kind) =>
  // Bundlers find a worker only in this very form.
  kind === 'tools'
    ? new Worker(new URL('tools-worker.js', import.meta.url), { type: 'module' })
    : new Worker(new URL('worker.js', import.meta.url), { type: 'module' });

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Backend} [only] Without it, the best that the browser offers.
 * @param {string} [builtin] The address of the folder with our own Mir actors.
 * @returns {Promise<Viewer>}
 */
export async function createViewer(canvas, only, builtin = new URL('../builtin/', HERE).href) {
  const candidates = only ? [BACKENDS[only]] : Object.values(BACKENDS);
  for (const backend of candidates) {
    if (!(await backend.isOffered())) continue;
    const build = await backend.load();
    await startOnce(build);
    return build.Viewer.create(canvas, makeWorker, loadLocalFiles, builtin);
  }
  const labels = candidates.map((backend) => backend.label).join(' or ');
  throw new DOMException(`This browser does not offer ${labels}.`, 'NotSupportedError');
}
