/// <reference lib="esnext.disposable" />
import type { ViewerEvents } from '../wasm/viewer-webgpu.js';
import type { RealmView } from './element.js';

// Both builds export the same types.
export type * from '../wasm/viewer-webgpu.js';

interface ViewerEventSource {
  addEventListener<Type extends keyof ViewerEvents>(
    type: Type,
    listener: (event: CustomEvent<ViewerEvents[Type]>) => void,
    options?: AddEventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'realm-view': ViewerEventSource & RealmView;
  }
}
