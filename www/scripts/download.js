// Fetches the viewer's own modules. Game files are fetched by the workers, in Rust, which cannot run before this has.

const TRIES = 7;
const FIRST_PAUSE_MS = 60;
const PATIENCE_MS = 20_000;

/** What the viewer hears from a worker whose module is still arriving. */
export const ON_ITS_WAY = [null];

/**
 * A `fetch` that tells of each piece that arrives, and is aborted once none has for too long.
 * @param {URL} url
 * @param {() => void} [onArrival]
 */
export async function fetchWatched(url, onArrival) {
  const abort = new AbortController();
  const wait = () => setTimeout(() => abort.abort(new DOMException(`${url} stalled`, 'TimeoutError')), PATIENCE_MS);
  let timer = wait();
  const write = () => {
    clearTimeout(timer);
    timer = wait();
    onArrival?.();
  };
  const response = await fetch(url, { signal: abort.signal });
  // It is a copy that is watched, since browsers cache compiled code only for the response itself.
  const end = () => clearTimeout(timer);
  response.clone().body?.pipeTo(new WritableStream({ write })).then(end, end);
  return response;
}

/**
 * Repeats `attempt` until it works, with growing pauses. The tries end early if they are slow, as stalled ones are.
 * @template T
 * @param {() => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function persist(attempt) {
  const deadline = performance.now() + 2 * PATIENCE_MS;
  for (let nth = 0; ; nth++) {
    try {
      return await attempt();
    } catch (error) {
      if (nth + 1 === TRIES || (nth > 0 && performance.now() > deadline)) throw error;
      await new Promise((resolve) => setTimeout(resolve, FIRST_PAUSE_MS * 2 ** nth));
    }
  }
}

/**
 * Fetches a worker's own module. It has one try, since the viewer replaces a worker that fails.
 * @param {URL} url
 */
export const fetchInWorker = (url) => fetchWatched(url, () => postMessage(ON_ITS_WAY));
