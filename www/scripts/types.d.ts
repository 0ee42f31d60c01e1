// Both builds export the same types.
export type * from '../wasm/viewer-webgpu.js';

declare global {
  interface Window {
    viewer?: import('../wasm/viewer-webgpu.js').Viewer;
  }
}
