// What the features are timed on: each input at a usual size, and at ten times that or more. They are made from the
// demo worlds on first use, and kept until those change.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repeatIsland, repeatTown } from '../../tests/browser/support/large-worlds.js';
import { DEMO, WORKSPACE } from '../../tests/browser/support/paths.js';
import { writeMpq } from './mpq.js';

const INPUTS = join(WORKSPACE, 'target/bench-inputs');
const FILES_A_FOLDER = 200;

/** The index holds the size of every file. */
const version = createHash('sha1')
  .update(readFileSync(join(DEMO, 'realmview.json')))
  .digest('hex');

function kept(name, write) {
  const [folder, draft] = [join(INPUTS, version), join(INPUTS, version, 'draft')];
  if (!existsSync(folder)) rmSync(INPUTS, { recursive: true, force: true });
  if (!existsSync(join(folder, name))) {
    mkdirSync(folder, { recursive: true });
    rmSync(draft, { recursive: true, force: true });
    write(draft);
    renameSync(draft, join(folder, name));
  }
  return join(folder, name);
}

/** As in a client, half are textures, which the viewer lists, and half are models, which it passes over. */
const otherFiles = (count) =>
  Array.from(
    { length: count },
    (_, nth) => `Item/Set${Math.floor(nth / FILES_A_FOLDER)}/Item${nth}.${nth % 2 ? 'blp' : 'm2'}`,
  );

function writeFolder(out, count) {
  repeatIsland(out, 8);
  for (const [nth, name] of otherFiles(count).entries()) {
    if (nth % FILES_A_FOLDER === 0) mkdirSync(join(out, name, '..'), { recursive: true });
    writeFileSync(join(out, name), '');
  }
}

function writeArchive(out, world, count) {
  const byInode = new Map();
  const files = new Map();
  for (const name of readdirSync(world, { recursive: true })) {
    const status = statSync(join(world, name));
    if (!status.isFile()) continue;
    if (!byInode.has(status.ino)) byInode.set(status.ino, readFileSync(join(world, name)));
    files.set(name, byInode.get(status.ino));
  }
  const filler = Buffer.from('filler');
  for (const name of otherFiles(count)) files.set(name, filler);
  writeMpq(out, files);
}

/** Hills of several sizes, steep enough for rock and low enough for a sea. */
function writeHeightmap(out, tiles) {
  const side = 128 * tiles + 1;
  const wave = (x, y, length) => length * Math.sin(x / length + Math.cos(y / length)) * Math.cos(y / length / 1.3);
  const level = (x, y) => 32768 + 400 * (wave(x, y, 50) + wave(y, x, 17) + wave(x, y, 5));
  writeFileSync(
    out,
    Uint16Array.from({ length: side * side }, (_, at) => level(at % side, Math.floor(at / side))),
  );
}

const world = (side) => kept(`world-${side}`, (out) => repeatIsland(out, side));
const count = (number) => number.toLocaleString('en');

/** Each is the usual size and the large one. `path()` makes the input, if need be. */
export const WORLDS = [8, 64].map((side) => ({ size: `${side}×${side} tiles`, path: () => world(side) }));
export const MIR_MAPS = [400, 2000].map((side) => ({
  size: `${side}×${side} cells`,
  side,
  path: () => kept(`mir-${side}`, (out) => repeatTown(out, side)),
}));
const folder = (files) => ({
  size: `${count(files)} files`,
  path: () => kept(`folder-${files}`, (out) => writeFolder(out, files)),
});
export const FOLDERS = [10_000, 100_000].map(folder);
/** For 100,000 files, Chromium's chooser takes minutes before it tells the page. */
export const CHOSEN_FOLDERS = [1000, 10_000].map(folder);
export const ARCHIVES = [10_000, 100_000].map((files) => ({
  size: `${count(files)} files`,
  path: () => kept(`archive-${files}.mpq`, (out) => writeArchive(out, world(8), files)),
}));
export const HEIGHTMAPS = [3, 10].map((tiles) => ({
  size: `${tiles}×${tiles} tiles`,
  path: () => kept(`heights-${tiles}.r16`, (out) => writeHeightmap(out, tiles)),
}));
