import init from '../wasm/decoder.js';

init().catch(reportError);
