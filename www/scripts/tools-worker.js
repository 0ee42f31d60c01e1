import init from '../wasm/tools.js';
import { fetchInWorker } from './download.js';

init({ module_or_path: fetchInWorker(new URL('../wasm/tools_bg.wasm', import.meta.url)) }).catch(reportError);
