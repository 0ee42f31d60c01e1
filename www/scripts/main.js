import { createViewer } from './loader.js';

const query = new URLSearchParams(location.search);
const viewer = await createViewer(document.querySelector('canvas'), query.get('backend') ?? undefined);
await viewer.open({ data: query.get('data') ?? 'data/', map: query.get('map') ?? undefined });
window.viewer = viewer;
