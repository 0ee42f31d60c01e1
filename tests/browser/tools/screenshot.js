// Saves a picture of a map, and prints the view, the figures and the problems.

import { parseArgs } from 'node:util';
import { closeBrowsers } from '../support/chromium.js';
import { openViewer } from '../support/tab.js';

const USAGE = `usage: node tests/browser/tools/screenshot.js [OPTIONS] OUT.png...
  --data DIR        a data root; may repeat (default: the demo worlds)
  --map NAME        (default: the first)
  --view JSON       as for look(); the n-th is for the n-th picture
  --settings JSON   as for set(); the n-th is for the n-th picture, and adds to those before
  --size WxH        (default: 960x540)
  --scale N         pixel density (default: 1)
  --backend NAME    webgpu (default) or webgl2`;

const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: 'string', multiple: true },
    map: { type: 'string' },
    view: { type: 'string', multiple: true, default: [] },
    settings: { type: 'string', multiple: true, default: [] },
    size: { type: 'string', default: '960x540' },
    scale: { type: 'string', default: '1' },
    backend: { type: 'string', default: 'webgpu' },
    help: { type: 'boolean' },
  },
});
if (options.help || files.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const [views, settings] = [options.view, options.settings].map((list) => list.map((json) => JSON.parse(json)));
const cleanUps = [];
try {
  const { viewer, picture } = await openViewer(
    { after: (cleanUp) => cleanUps.push(cleanUp) },
    {
      backend: options.backend,
      data: options.data,
      map: options.map,
      view: views[0],
      settings: settings[0],
      size: options.size.split('x').map(Number),
      scale: Number(options.scale),
    },
  );
  for (const [number, file] of files.entries()) {
    if (settings[number]) await viewer.set(settings[number]);
    if (views[number]) await viewer.look(views[number]);
    (await picture()).save(file);
    console.log(file, JSON.stringify(await viewer.view()), JSON.stringify(await viewer.stats()));
  }
  for (const { severity, file, message } of await viewer.problems()) console.log(`${severity}: ${file}: ${message}`);
} finally {
  await closeBrowsers();
  for (const cleanUp of cleanUps) await cleanUp();
}
