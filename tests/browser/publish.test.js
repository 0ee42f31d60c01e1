import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { DEMO, filesIn, NEEDS_RELEASE, NEEDS_SAMPLES, realmview, sample, temporaryFolder } from './support/index.js';
import { greys, greysIn, plan } from './support/mir-files.js';
import { PROGRAM } from './support/paths.js';

/** 比奇 in GBK. */
const TITLE = '\xb1\xc8\xc6\xe6';
const latin1 = (text) => Buffer.from(text, 'latin1');

const server = (t) =>
  temporaryFolder(t, {
    'Map/inn.map': plan(['...'], {
      '0,0': { front: 1 },
      '1,0': { front: 3, animation: 2 },
      '2,0': { front: 6, door: 1, doorStep: 2 },
    }),
    'Map/loft.map': plan(['.']),
    'Map/secret.map': plan(['..'], { '0,0': { front: 9 }, '1,0': { front: 0, frontLibrary: 3 } }),
    'Data/Objects.Lib': greys(10),
    'Data/Objects2.Lib': greys(1),
    'Envir/MapInfo.txt': latin1(
      `; secret\n[inn ${TITLE}]\n[secret Lair]\n[up|loft Loft]\ninn 0 0 -> up 0 0\ninn 1 0 -> secret 0 0\nsecret 0 0 -> inn 0 0`,
    ),
    'Envir/MonGen.txt': 'loadgen Inn.txt\r\nloadgen secret.txt\r\nsecret 0 0 Boss 0 1 5',
    'Envir/MonGen/inn.txt': Buffer.from('\ufeffinn 1 0 老鼠 0 1 5\r\nsecret 0 0 Boss 0 1 5', 'utf16le'),
    'Envir/MonGen/secret.txt': 'secret 0 0 Boss 0 1 5',
    'Envir/Merchant.txt': 'shop secret 0 0 Fence 0 0 0',
    'Envir/AdminList.txt': 'secret',
  });

function publish(out, ...options) {
  const { status, stdout, stderr } = realmview('publish', ...options, '--out', out);
  assert.equal(status, 0, stderr);
  const data = filesIn(join(out, 'data'));
  assert.ok(data.delete('realmview.json'));
  return { data, report: stdout };
}

function refusal(out, ...options) {
  const { status, stderr } = realmview('publish', ...options, '--out', out);
  assert.equal(status, 2);
  return stderr;
}

const newSite = (t) => join(temporaryFolder(t), 'site');

describe('realmview publish', () => {
  test('takes only the chosen map and its images, frames and open doors included', (t) => {
    const [source, site] = [server(t), newSite(t)];
    const before = filesIn(source);
    const { data, report } = publish(site, source, '--map', 'INN');
    assert.deepEqual([...data.keys()], ['Data/Objects.Lib', 'Map/inn.map']);
    assert.deepEqual(greysIn(data.get('Data/Objects.Lib')), [null, 1, null, 3, 4, null, 6, null, 8, null]);
    assert.match(report, /: 2 files, .*\n {2}Data\/Objects\.Lib: .*, cut down from .*\n {2}Map\/inn\.map: /);
    assert.ok(existsSync(join(site, 'builtin/realmview.json')));
    assert.deepEqual(filesIn(source), before);
  });

  test('tells nobody where the program was built', NEEDS_RELEASE, (t) => {
    const site = newSite(t);
    publish(site, server(t));
    const files = [...filesIn(site)];
    assert.equal(files.filter(([name]) => name.endsWith('.wasm')).length, 4);
    const registry = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry');
    for (const [name, bytes] of files) assert.ok(!bytes.includes(registry), name);
  });

  test('--server-data adds the lines of the chosen maps, and no others', (t) => {
    const { data } = publish(newSite(t), server(t), '--map', 'inn', '--map', 'loft', '--server-data');
    assert.deepEqual(Object.fromEntries([...data].filter(([name]) => name.startsWith('Envir'))), {
      'Envir/MapInfo.txt': latin1(`[inn ${TITLE}]\r\n[up|loft Loft]\r\ninn 0 0 -> up 0 0\r\n`),
      'Envir/MonGen.txt': latin1('loadgen Inn.txt\r\n'),
      'Envir/MonGen/inn.txt': Buffer.from('\ufeffinn 1 0 老鼠 0 1 5\r\n'),
    });
  });

  test('says what came from each source, and leaves out the maps of a base', (t) => {
    const [base, idle] = [server(t), temporaryFolder(t, { 'Data/Tiles.Lib': greys(1) })];
    const own = temporaryFolder(t, { 'Map/mine.map': plan(['.'], { '0,0': { front: 2 } }) });
    const { data, report } = publish(newSite(t), own, '--base', base, '--base', idle);
    assert.deepEqual([...data.keys()], ['Data/Objects.Lib', 'Map/mine.map']);
    const after = (source) => report.split(source)[1];
    assert.match(after(own), /^: 1 file, .*\n {2}Map\/mine\.map/);
    assert.match(after(base), /^: 1 file, .*\n {2}Data\/Objects\.Lib/);
    assert.match(after(idle), /^: nothing/);
  });

  test('cuts the tables and the list of minimaps of a real map', NEEDS_SAMPLES, (t) => {
    const [source, site] = [sample('wow/gilneas'), newSite(t)];
    const { data, report } = publish(site, source, '--base', sample('wow/jade-forest'));
    const file = (end) => [...data].find(([name]) => name.toLowerCase().endsWith(end))?.[1];
    assert.equal(file('/map.dbc').readUInt32LE(4), 1);
    assert.ok(file('/map.dbc').includes('Gilneas') && !file('/map.dbc').includes('Azeroth'));
    assert.ok(file('/areatable.dbc').includes('Gilneas') && !file('/areatable.dbc').includes('Elwynn'));
    assert.match(file('.trs').toString(), /^dir: gilneas_bg_2\r\n(gilneas_bg_2\\map.*\r\n){16}$/);
    assert.deepEqual(
      [...data.keys()].filter((name) => /jade|_lgt|_occ|expansion04/i.test(name)),
      [],
    );
    assert.match(report, /lacks what is missing or broken \(1 error/);
  });

  test('refuses a folder that it did not make, and any that touches a source', (t) => {
    const [source, other] = [server(t), temporaryFolder(t, { 'index.html': 'mine' })];
    const before = filesIn(source);
    assert.match(refusal(other, source), /not made by realmview publish/);
    assert.match(refusal(join(other, 'index.html'), source), /cannot use/);
    assert.deepEqual([...filesIn(other)], [['index.html', Buffer.from('mine')]]);
    symlinkSync(source, join(other, 'link'), 'junction');
    for (const out of [source, join(source, 'new/site'), join(other, 'link/site')]) {
      assert.match(refusal(out, source), /among your game files/);
    }
    assert.deepEqual(filesIn(source), before);

    const site = temporaryFolder(t);
    publish(site, source);
    assert.match(refusal(site, join(site, 'data')), /holds your game files/);
    assert.match(refusal(site, source, '--data-url', 'javascript:alert(1)'), /--data-url/);
  });

  test('replaces its own files, and keeps those added by hand', (t) => {
    const [source, site] = [server(t), newSite(t)];
    publish(site, source);
    writeFileSync(join(site, 'CNAME'), 'maps.example.org');
    assert.deepEqual([...publish(site, source, '--map', 'loft').data.keys()], ['Map/loft.map']);
    assert.equal(filesIn(site).get('CNAME').toString(), 'maps.example.org');
    assert.ok(!existsSync(join(site, 'data/Data')));
    rmSync(join(site, '.realmview-site'));
    assert.match(refusal(site, source), /not made by/);
  });

  test('leaves the old site whole when it is killed, and clears up next time', async (t) => {
    const [source, parent] = [server(t), temporaryFolder(t)];
    const site = join(parent, 'site');
    publish(site, source);
    const before = filesIn(site);
    const child = spawn(PROGRAM, ['publish', DEMO, '--out', site], { stdio: 'ignore' });
    const exited = once(child, 'exit');
    const isWriting = () => readdirSync(parent).some((name) => existsSync(join(parent, name, 'new/index.html')));
    while (!isWriting() && child.exitCode === null) await setImmediate();
    child.kill('SIGKILL');
    assert.deepEqual(await exited, [null, 'SIGKILL']);
    assert.deepEqual(filesIn(site), before);
    publish(site, source);
    assert.deepEqual(readdirSync(parent), ['site']);
  });
});
