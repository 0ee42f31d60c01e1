import 'realmview';
import type { Viewer } from 'realmview';

const element = document.querySelector('realm-view');
const button = document.querySelector('button');
const output = document.querySelector('output');
if (!element || !button || !output) throw new Error('index.html lacks an element');

element.addEventListener('settings', ({ detail }) => {
  output.value = `${detail.hour}:00`;
});

const viewer: Viewer = await element.ready;
button.onclick = () => viewer.set({ hour: 23 });
