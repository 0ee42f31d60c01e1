// Times every feature at a usual size and at a large one. README.md has the method.

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { closeBrowsers } from '../../tests/browser/support/chromium.js';
import { startServer } from '../../tests/browser/support/server.js';
import { startBrowser } from '../browser.js';
import { tools, viewing } from './calls.js';
import { mirFrames, terrainFrames } from './frames.js';
import { opening } from './opening.js';
import { program } from './program.js';
import { scoped } from './tab.js';
import { Table } from './table.js';

const DRAWING = { terrain: terrainFrames, mir: mirFrames, viewing };
/** Their work is not the GPU's, so one back end tells all. */
const READING = { opening, tools };
const CHOICES = { group: ['program', ...Object.keys({ ...DRAWING, ...READING })], backend: ['webgpu', 'webgl2'] };
const USAGE = `Usage: node bench/features/main.js [options]
  --group ${CHOICES.group.join('|')}
  --backend ${CHOICES.backend.join('|')}
  --only PATTERN   the rows whose names match
The first two can be repeated; left out, they mean all.`;

const list = (name) => ({ type: 'string', multiple: true, default: CHOICES[name] });
const { values } = parseArgs({
  options: { group: list('group'), backend: list('backend'), only: { type: 'string' }, help: { type: 'boolean' } },
});
if (values.help || Object.entries(CHOICES).some(([name, known]) => values[name].some((it) => !known.includes(it)))) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const table = new Table(new RegExp(values.only ?? ''));
const chosen = (groups) => Object.entries(groups).filter(([name]) => values.group.includes(name));
console.log(`CPU: ${cpus()[0].model}, ${cpus().length} cores. Medians, with the least and the most.`);
if (values.group.includes('program')) {
  console.log('\nprogram');
  await program(table);
}
for (const [nth, backend] of values.backend.entries()) {
  const groups = chosen(nth === 0 ? { ...DRAWING, ...READING } : DRAWING);
  if (groups.length === 0) continue;
  await scoped(async (scope) => {
    const { browser, gpu } = await startBrowser(backend, `${(await startServer(scope)).url}bare.html`);
    scope.after(() => browser.close().then(closeBrowsers));
    for (const [name, group] of groups) {
      console.log(`\n${name} on ${backend}, Chromium ${browser.version()}, ${gpu}`);
      await group(table, { backend, browser });
    }
  });
}
