// The npm package. Importing it defines <realm-view>.

import { RealmView } from './element.js';

export { createViewer } from './loader.js';
export * from './types.js';
export { RealmView };

if (!customElements.get('realm-view')) customElements.define('realm-view', RealmView);
