import init from '../wasm/decoder.js';

// The loader sends the compiled module, or nothing if this worker is to fetch its own.
addEventListener('message', ({ data }) => init({ module_or_path: data }).catch(reportError), { once: true });
