// Absurd values and input past a limit, as the page meets them. The program's own tests go through every limit.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BACKENDS } from './support/index.js';
import { above, assertColour, COLOURS, middleOf, openTerrain, painted, UNLIT } from './support/terrain.js';
import { CHUNK, terrainMap } from './support/terrain-files.js';

test('a height that is no number is an error on a tile that still draws, and an outsize index is refused', async (t) => {
  const files = terrainMap({ chunk: () => painted('green') });
  const tile = files['World/Maps/vale/vale_32_32.adt'];
  tile.writeFloatLE(Number.NaN, tile.indexOf('TVCM') + 8);
  const view = above([2 * CHUNK, 2 * CHUNK], 4 * CHUNK);
  const options = { backend: BACKENDS[0], view, settings: UNLIT, size: [64, 64] };
  const { viewer, shot, server } = await openTerrain(t, files, options);

  const [problem, ...others] = await viewer.problems();
  assert.deepEqual([problem.severity, problem.file, others], ['error', 'World/Maps/vale/vale_32_32.adt', []]);
  assert.match(problem.message, /^chunk 0,0: MCVT holds a height that is not a number/);
  assertColour((await shot(view)).of(...middleOf(0, 0)), COLOURS.green);

  const body = '{"version":1,"maps":[],"shardEnds":[4000000000],"shards":[{}]}';
  server.faults.push({ match: 'realmview.json', body });
  await assert.rejects(viewer.open({ data: server.roots[0] }), /realmview\.json.* 3815 MiB, over the limit of 64 MiB/);
});
