import init from '../wasm/tools.js';

init().catch(reportError);
