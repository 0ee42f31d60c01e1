// The `realmview` program, under GNU time.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PROGRAM, WORKSPACE } from '../../tests/browser/support/paths.js';
import { ARCHIVES, FOLDERS, HEIGHTMAPS, MIR_MAPS, WORLDS } from './inputs.js';
import { CHECKS, EXPORTS } from './jobs.js';

const EXTENSIONS = { picture: 'png', heights: 'png', 'blend-maps': 'zip', gltf: 'glb' };

/** Runs the program in an empty folder, to its end or until `use` of its address is done. */
async function run(options, use) {
  const cwd = mkdtempSync(join(WORKSPACE, 'target/bench-output-'));
  const start = performance.now();
  const child = spawn('time', ['--output=usage', '--format=%U %S %M', PROGRAM, ...options], {
    cwd,
    detached: Boolean(use),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const exit = once(child, 'exit');
    for await (const line of createInterface(child.stdout)) {
      const address = /http:\S+/.exec(line)?.[0];
      // GNU time outlives this signal, and reports.
      if (use && address) await use(address).finally(() => process.kill(-child.pid, 'SIGINT'));
    }
    const [[status], ms] = [await exit, performance.now() - start];
    if (status !== (use ? 130 : 0)) throw new Error(`realmview ${options.join(' ')} exited with ${status}`);
    const [user, system, peakKb] = readFileSync(join(cwd, 'usage'), 'utf8').trim().split(/\s/).slice(-3).map(Number);
    return { ms, cpuMs: 1000 * (user + system), peakBytes: 1024 * peakKb };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const readIndex = async (address) => (await fetch(`${address}data/realmview.json`)).arrayBuffer();

export async function program(table) {
  const row = (name, { size, path }, options, use) => table.repeat(name, size, () => run(options(path()), use));
  const archives = ARCHIVES.map((input) => ({ ...input, size: `MPQ of ${input.size}` }));

  for (const input of [...WORLDS, ...FOLDERS, ...archives])
    await row('serve, until the index is read', input, (path) => ['serve', path, '--port', '0'], readIndex);
  for (const input of FOLDERS) await row('index', input, (path) => ['index', path, '--out', 'realmview.json']);
  for (const input of [...CHECKS, ...archives]) await row('check', input, (path) => ['check', path]);
  for (const input of [...WORLDS, ...MIR_MAPS, ...archives])
    await row('publish', input, (path) => ['publish', path, '--out', 'site']);
  for (const input of HEIGHTMAPS)
    await row('import', input, (path) => ['import', path, '--out', 'world', '--name', 'Hills']);
  for (const job of EXPORTS) {
    const { kind, tiles } = job.request;
    const options = ['--map', job.map, '--out', `out.${EXTENSIONS[kind]}`, ...(tiles ? ['--tiles', tiles.join()] : [])];
    await row(job.name, job, (path) => ['export', kind, path, ...options]);
  }
}
