import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const WORKSPACE = fileURLToPath(new URL('../../..', import.meta.url));
const fromEnvironment = (name, otherwise) => resolve(process.env[name] || join(WORKSPACE, otherwise));

/** The built page. */
export const SITE = fromEnvironment('REALMVIEW_SITE', 'target/site');
/** The data root of the demo worlds. */
export const DEMO = join(SITE, 'data');
/** The `realmview` program. */
export const PROGRAM = fromEnvironment(
  'REALMVIEW_PROGRAM',
  `target/debug/realmview${process.platform === 'win32' ? '.exe' : ''}`,
);

const samples = process.env.REALMVIEW_SAMPLES;
/** Options for a test that reads real game files: without them it is reported as skipped. */
export const NEEDS_SAMPLES = { skip: samples ? false : 'REALMVIEW_SAMPLES is not set' };
export const sample = (path) => resolve(samples ?? '', path);

export function mustExist(path, remedy) {
  if (!existsSync(path)) throw new Error(`${path} is missing: ${remedy}`);
  return path;
}

export const NEEDS_RELEASE = {
  skip: process.env.REALMVIEW_SITE ? false : 'REALMVIEW_SITE does not name a release build',
};
