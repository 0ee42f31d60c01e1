import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  BACKENDS,
  DEMO,
  NEEDS_SAMPLES,
  openPage,
  realmview,
  realmviewServe,
  sample,
  temporaryFolder,
} from './support/index.js';
import { greys, plan } from './support/mir-files.js';
import { blp, terrainMap } from './support/terrain-files.js';

const ISLAND = 'World/Maps/island/island';
const CHUNK_YARDS = 100 / 3;

function check(...options) {
  const { status, stdout } = realmview('check', ...options, '--json');
  const { problems } = JSON.parse(stdout);
  assert.equal(status, Number(problems.some(({ severity }) => severity === 'error')));
  for (const { fix, file, message } of problems) assert.ok(fix && file && message);
  return { problems, of: (wanted) => problems.filter(({ code }) => code === wanted) };
}

const tally = ({ problems }) =>
  Object.fromEntries(
    problems.map(({ severity, code }) => [`${severity} ${code}`, problems.filter((it) => it.code === code).length]),
  );

/** Where the payload of the nth section with this tag starts. */
function payload(file, tag, nth = 0) {
  let at = 0;
  for (let left = nth; file.toString('latin1', at, at + 4) !== [...tag].reverse().join('') || left-- > 0; ) {
    at += 8 + file.readUInt32LE(at + 4);
  }
  return at + 8;
}

describe('realmview check', () => {
  test('finds nothing in the demo worlds', () => {
    const { status, stdout } = realmview('check', DEMO);
    assert.deepEqual([status, stdout], [0, 'Checked 3 maps: no problems.\n']);
  });

  test('exits with 2 when it cannot run', (t) => {
    for (const [options, cause] of [
      [[join(DEMO, 'nowhere')], /nowhere/],
      [[temporaryFolder(t)], /no map/],
      [[DEMO, '--map', 'atlantis'], /"atlantis".*island, cave, town/],
      [[DEMO, '--encoding', 'morse'], /gbk/],
    ]) {
      const { status, stdout, stderr } = realmview('check', ...options, '--json');
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, cause);
    }
  });

  test('finds each fault of a terrain map, and its place', (t) => {
    const read = (path) => readFileSync(join(DEMO, path));
    const [wdt, raised, renamed] = ['.wdt', '_31_31.adt', '_32_32.adt'].map((end) => read(ISLAND + end));
    wdt[payload(wdt, 'MAIN') + 8 * (64 * 2 + 1)] = 1;
    wdt[payload(wdt, 'MAIN') + 8 * (64 * 28 + 29)] = 0;
    // Column 15, row 4: on the tile's east border.
    const height = payload(raised, 'MCNK', 4 * 16 + 15) + 0x70;
    raised.writeFloatLE(raised.readFloatLE(height) + 30, height);
    renamed.write('X', payload(renamed, 'MTEX'));
    const oblong = read('Tileset/Island/Grass.blp');
    oblong.writeUInt32LE(192, 12);
    const folder = temporaryFolder(t, {
      [`${ISLAND}.wdt`]: wdt,
      [`${ISLAND}_31_31.adt`]: raised,
      [`${ISLAND}_32_32.adt`]: renamed,
      [`${ISLAND}_35_35.adt`]: raised.subarray(0, 9000),
      'Tileset/Island/Grass.blp': oblong,
      'Tileset/Island/Rock_s.blp': 'not a picture',
    });
    const found = check(folder, '--base', DEMO);
    assert.deepEqual(tally(found), {
      'error missing-texture': 1,
      'error missing-tile': 1,
      'error unreadable-file': 2,
      'warning chunk-seam': 3,
      'warning stale-wdl': 1,
      'warning texture-size': 1,
      'warning tile-seam': 1,
      'warning unlisted-tile': 1,
    });
    assert.equal(found.of('missing-tile')[0].file, `${ISLAND}_1_2.adt`);
    assert.equal(found.of('unlisted-tile')[0].file, `${ISLAND}_29_28.adt`);
    assert.match(found.of('missing-texture')[0].file, /^xileset\//);
    const [{ message, position }] = found.of('tile-seam');
    assert.match(message, /30\.00 yards .* east edge of chunk 15,4 and island_32_31\.adt/);
    assert.ok(Math.hypot(position[0] - 11.5 * CHUNK_YARDS, position[1]) < 0.01);
    for (const seam of found.of('chunk-seam')) {
      const offset = Math.hypot(seam.position[0] - 11.5 * CHUNK_YARDS, seam.position[1] - CHUNK_YARDS / 2);
      assert.ok(Math.abs(offset - CHUNK_YARDS / 2) < 0.01);
    }

    wdt[payload(wdt, 'MPHD')] ^= 4;
    const flipped = temporaryFolder(t, { [`${ISLAND}.wdt`]: wdt, [`${ISLAND}_31_31.adt`]: raised });
    assert.equal(check(flipped).of('blend-mismatch')[0].file, `${ISLAND}_31_31.adt`);
  });

  test('tells a texture that has only its _s file from one that is missing', (t) => {
    const layers = [{ texture: 'Tileset/a.blp' }, { texture: 'Tileset/b.blp', alpha: 9 }];
    const files = { ...terrainMap({ chunk: () => ({ layers }) }), 'Tileset/A_S.blp': blp([0, 0, 0, 0]) };
    const { problems } = check(temporaryFolder(t, files));
    assert.deepEqual(
      problems.map(({ severity, code, file }) => `${severity} ${code} ${file}`),
      ['error missing-texture tileset/b.blp', 'warning missing-plain-texture tileset/a.blp'],
    );
  });

  test('judges real maps as their notes do', NEEDS_SAMPLES, () => {
    assert.deepEqual(tally(check(sample('wow/jade-forest'))), { 'error missing-tile': 84 });
    const gilneas = [sample('wow/gilneas'), '--base', sample('wow/odd/gilneas-sand')];
    assert.deepEqual(tally(check(...gilneas)), { 'warning stale-wdl': 13 });
    assert.match(check(gilneas[0]).of('missing-texture')[0].file, /darkshoresand3\.blp$/);
    assert.match(check(sample('wow/odd/edge-fix')).of('chunk-seam')[0].message, /0\.66 yards/);
    assert.equal(check(sample('wow/odd/rle-no-wdt')).of('missing-wdt').length, 1);
    assert.deepEqual(tally(check(sample('mir/crystal'), '--map', 'D515', '--map', 'dm002', '--map', '0110')), {});
    assert.equal(realmview('check', sample('mir/envir')).status, 0);
  });
});

/** The room on the right can be reached only through a portal, and the cell at 8,1 not at all. */
const KEEP = ['...#...###', '...#...#.#', '.#.#...###'];

function faultyServer(t) {
  const library = greys(8);
  library.fill(0, library.length - 20);
  const art = { '0,0': { front: 1 }, '1,0': { front: 7 }, '2,0': { front: 2, door: 1, doorStep: 9 } };
  return temporaryFolder(t, {
    'Map/keep.map': plan(KEEP, { ...art, '4,2': { front: 0, frontLibrary: 4 }, '5,2': { front: 0, frontLibrary: 95 } }),
    'Map/yard.map': plan(['..', '.#']),
    'Data/Objects.Lib': library,
    'Envir/MapInfo.txt': [
      '[hall|keep Hall]',
      'yard 0 0 -> hall 0 0',
      'hall 2 2 -> hall 5 0',
      'hall 1 2 -> yard 0 1',
      'hall 0 1 -> yard 1 1',
      'hall 0 2 -> yard 7 7',
      'hall 8 1 -> yard 1 0',
      'hall 2 1 -> moon 1 1',
    ].join('\r\n'),
    'Envir/MonGen.txt': [
      'hall 5 1 Fine 0 1 5',
      'hall 3 1 Walled 0 1 5',
      'hall 3 1 Roaming 20 9 5',
      'hall 10 1 Lost 0 1 5',
      'hall 8 1 Caged 1 1 5',
      'mars 1 1 Alien 0 1 5',
      'hall x 1 Typo\u001b[2J 0 1 5',
    ].join('\n'),
    'Envir/Merchant.txt': 'a hall 6 2 Fine 0 0 0\nb hall 9 0 <b>Stuck 0 0 0\nc hall 8 1 Hermit 0 0 0\n',
  });
}

describe('the check of a Mir server', () => {
  test('finds each fault, and its place', (t) => {
    const { problems } = check(faultyServer(t));
    const brief = ({ severity, code, file, message, map, position }) =>
      [severity, code, file.split('/').pop(), /line (\d+)/.exec(message)?.[1], map, position].filter(Boolean).join(' ');
    assert.deepEqual(problems.map(brief), [
      'error missing-library Objects3.Lib keep 4,2',
      'error unreadable-file Objects.Lib keep 1,0',
      'warning blocked-cell MapInfo.txt 4 keep 1,2',
      'warning blocked-cell MonGen.txt 2 keep 3,1',
      'warning blocked-cell Merchant.txt 2 keep 9,0',
      'warning blocked-cell MapInfo.txt 5 yard 1,1',
      'warning image-out-of-range Objects.Lib keep 2,0',
      'warning missing-map MapInfo.txt keep 2,1',
      'warning missing-map MonGen.txt 6',
      'warning off-the-map MonGen.txt 4 keep 10,1',
      'warning off-the-map MapInfo.txt 6 yard 7,7',
      'warning out-of-reach MapInfo.txt 7 keep 8,1',
      'warning out-of-reach MonGen.txt 5 keep 8,1',
      'warning out-of-reach Merchant.txt 3 keep 8,1',
      'warning skipped-lines MonGen.txt',
      'warning unknown-library keep.map keep 5,2',
    ]);
  });

  test('is grouped for reading, and lets no file command the terminal', (t) => {
    const { status, stdout } = realmview('check', faultyServer(t));
    assert.equal(status, 1);
    assert.match(stdout, /^warning: out of reach × 3\n( {2}Envir.*\n){3} {2}Fix: .*\n\n/m);
    assert.ok(stdout.includes('typo\\u{1b}[2j') && !stdout.includes('\u001b'));
    assert.ok(stdout.endsWith('Checked 2 maps: 2 errors, 14 warnings.\n'));
  });

  test('is the same in the panel, where a click goes to the place', async (t) => {
    const folder = faultyServer(t);
    const url = `${await realmviewServe(t, folder)}?map=keep#v=1&time=0`;
    const { page, viewer, evaluate, requested } = await openPage(t, url, { backend: BACKENDS[0] });
    await viewer.settled();
    assert.ok(!requested.some((path) => path.includes('/tools_bg')));
    const { problems } = check(folder, '--map', 'keep');
    assert.deepEqual(await viewer.check(), problems);
    for (const met of await viewer.problems()) {
      const isSame = (it) => ['code', 'severity', 'file', 'message', 'fix'].every((field) => it[field] === met[field]);
      assert.ok(problems.some(isSame), met.message);
    }
    const progress = () => new Promise((resolve) => window.viewer.check((...steps) => resolve(steps)));
    assert.deepEqual(await evaluate(progress), [1, 1]);

    await page.locator('#problems summary').click();
    await page.getByRole('button', { name: 'Check the whole map' }).click();
    await page.getByRole('heading', { name: 'out of reach × 3' }).waitFor();
    assert.equal(await page.locator('#problem-count').innerText(), String(problems.length));
    const isCentredOn = (map, x, y) =>
      page.waitForFunction(
        (wanted) => `${window.viewer.map().name} ${window.viewer.view().center}` === wanted,
        `${map} ${48 * x + 24},${32 * y + 16}`,
      );
    await page.getByRole('button', { name: '<b>Stuck' }).click();
    await isCentredOn('keep', 9, 0);
    await page.getByRole('button', { name: 'lands at yard 1,1' }).click();
    await isCentredOn('yard', 1, 1);
  });
});

test('the panel checks a terrain map as the program does, and flies to a seam', NEEDS_SAMPLES, async (t) => {
  const folder = sample('wow/odd/edge-fix');
  const url = `${await realmviewServe(t, folder)}#v=1&time=0`;
  const { page, viewer } = await openPage(t, url, { backend: BACKENDS[0], size: [660, 320] });
  const found = check(folder);
  assert.deepEqual(await viewer.check(), found.problems);
  await page.locator('#problems summary').click();
  await page.getByRole('button', { name: 'Check the whole map' }).click();
  await page.getByRole('button', { name: '0.66 yards' }).click();
  await viewer.settled();
  const [{ target }, { position }] = [await viewer.view(), found.of('chunk-seam')[0]];
  assert.ok(Math.hypot(target[0] - position[0], target[1] - position[1]) < 1);
});
