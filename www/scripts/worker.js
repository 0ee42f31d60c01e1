import init from '../wasm/decoder.js';
import { fetchInWorker } from './download.js';

const fetchOwn = () => fetchInWorker(new URL('../wasm/decoder_bg.wasm', import.meta.url));

// The loader sends the compiled module, or nothing if this worker is to fetch its own.
addEventListener('message', ({ data }) => init({ module_or_path: data ?? fetchOwn() }).catch(reportError), {
  once: true,
});
