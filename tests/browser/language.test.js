import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import chinese from '../../www/scripts/chinese/index.js';
import viewerWords from '../../www/scripts/chinese/viewer.js';
import { STOPS } from '../../www/scripts/tour/stops.js';
import { violations } from './support/accessibility.js';
import { BACKENDS, DEMO, openPage, startServer, temporaryFolder } from './support/index.js';
import { WORKSPACE } from './support/paths.js';

const read = (file) => readFileSync(join(WORKSPACE, file), 'utf8');
const sourceOf = (folders, pattern) =>
  folders
    .flatMap((folder) => readdirSync(join(WORKSPACE, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => pattern.test(file) && !file.includes('chinese'))
    .map(read)
    .join('\n');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, words]) => words.trim());

const scripts = sourceOf(['www/scripts'], /\.js$/);
const rust = sourceOf(['src', 'crates/formats/src', 'crates/worker/src', 'crates/tools/src'], /\.(rs|ts)$/);
const body = read('www/index.html')
  .split('<body>')[1]
  .replace(/<!--.*?-->|<noscript>.*?<\/noscript>/gs, '');

const withoutBlanks = (words) => words.replace(/\{\w*\}/g, '');
const isWordy = (words) => /[a-z]{2}/i.test(withoutBlanks(words)) && words !== 'realmview';
const untranslated = (keys) => [...new Set(keys)].filter((key) => isWordy(key) && !chinese[key]);

test('the page’s words, the tour and every problem code are translated', () => {
  const codes = [
    ...found(rust, /Problem::(?:error|warning)\(\s*"([a-z-]+)"/g),
    ...found(read('docs/problems.md'), /^\| (`[a-z].*?) \|/gm).flatMap((cell) => found(cell, /`([a-z-]+)`/g)),
  ];
  const keys = [
    ...found(scripts, /\bt\(\s*'(.*?)'/g),
    ...found(body, />([^<]+)</g),
    ...found(body, /(?:title|aria-label|placeholder)="(.*?)"/g),
    ...STOPS.flatMap(({ id }) => [`tour ${id} title`, `tour ${id} text`]),
    ...codes.flatMap((code) => ['title', 'meaning', 'fix'].map((part) => `problem ${code} ${part}`)),
  ];
  assert.ok(codes.length > 25 && keys.length > 300);
  assert.deepEqual(untranslated(keys), []);
});

test('each translation is in use, and keeps its blanks', () => {
  const sources = withoutBlanks([scripts, body, rust].join('\n').replace(/\{\w+\[\d\]\}/g, ''));
  const isUsed = (key) => sources.includes(withoutBlanks(/^(?:tour|problem) (\S+) \w+$/.exec(key)?.[1] ?? key));
  const isPutTogether = (key) => /does not (offer|list)/.test(key);
  assert.deepEqual(
    Object.keys(chinese).filter((key) => !isUsed(key) && !isPutTogether(key)),
    [],
  );
  const blanks = (words) => found(words, /\{(\w+)\}/g).sort();
  for (const [key, words] of Object.entries(chinese)) assert.deepEqual(blanks(words), blanks(key), key);
});

test('a Chinese browser gets Chinese throughout, and a switch keeps the files and is remembered', async (t) => {
  const server = await startServer(t);
  const options = { backend: BACKENDS[0], size: [660, 240], locale: 'zh-CN', reducedMotion: 'reduce' };
  const tab = await openPage(t, `${server.url}?map=cave`, options);
  const { page, viewer, evaluate } = tab;

  const declared = [];
  for (const map of ['cave', 'island']) {
    await viewer.open({ map });
    for (const { label, group, options = [] } of await viewer.controls()) declared.push(label, group, ...options);
    for (const { keys, action } of await viewer.help()) declared.push(action, keys === 'Shift' ? '' : keys);
  }
  assert.deepEqual(untranslated(declared), [], 'add these to www/scripts/chinese/viewer.js');
  assert.ok(declared.filter((words) => words in viewerWords).length > 100);

  // A map called by one of the page's own words, and with no art.
  await page.setInputFiles(
    '#folder-input',
    temporaryFolder(t, { 'Export.map': readFileSync(join(DEMO, 'Map/cave.map')) }),
  );
  await page.locator('#problems summary').click();
  await page.getByRole('heading', { name: '缺少图库' }).waitFor();
  assert.match(await page.innerText('#problem-groups'), /添加客户端的 Data 文件夹/);
  assert.equal(await page.getByText('请同时打开游戏客户端').isVisible(), true);
  await page.locator('#view').press('Enter');
  await page.locator('#spot-title', { hasText: '坐标' }).waitFor();
  const ownWords = await evaluate(() => {
    const copy = document.body.cloneNode(true);
    for (const data of copy.querySelectorAll('noscript, code, [lang], .fault, #source-list span')) data.remove();
    return copy.textContent;
  });
  assert.deepEqual(new Set(ownWords.match(/\b[A-Za-z][a-z]{3,}\b/g)), new Set(['realmview', 'Export', 'Data']));
  assert.equal(await page.innerText('#map-title'), 'Export');
  assert.equal(await page.getAttribute('html', 'lang'), 'zh-Hans');
  assert.deepEqual(await violations(tab), []);

  await page.getByRole('button', { name: 'Switch to English' }).click();
  await page.getByRole('heading', { name: 'missing library' }).waitFor();
  assert.deepEqual((await page.textContent('body')).match(/\p{Script=Han}/gu), ['中']);
  assert.equal((await viewer.map()).name, 'Export');
  await page.reload();
  await page.getByText('open its files again').waitFor();
});
