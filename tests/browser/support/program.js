import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { temporaryFolder } from './folders.js';
import { mustExist, PROGRAM } from './paths.js';

const program = () => mustExist(PROGRAM, 'run `cargo build --package realmview-cli`');

/** Runs the program to its end: `{status, stdout, stderr}`. */
export const realmview = (...options) => spawnSync(program(), options, { encoding: 'utf8', maxBuffer: 1 << 26 });

/** The bytes of the folder's `realmview.json`. */
export function indexOf(t, folder) {
  const file = join(temporaryFolder(t), 'realmview.json');
  execFileSync(program(), ['index', folder, '--out', file], { stdio: 'pipe' });
  return readFileSync(file);
}

/** Runs `realmview serve` until the test ends, and gives its address. */
export const realmviewServe = (t, ...options) => serveWith(t, program(), ...options);

export async function serveWith(t, executable, ...options) {
  const child = spawn(executable, ['serve', ...options, '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill());
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\S+/.exec(line);
    if (address) return address[0];
  }
  throw new Error('realmview serve ended without an address');
}
