import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { BACKENDS, gate, openPage, openViewer, startServer } from './support/index.js';
import { FLOOR, floorLibrary, hastyWorkers, SMALL, smallWorlds, stripe, VIEWS } from './support/small-worlds.js';

const [backend] = BACKENDS;
const GAME_FILES = /^\/(roots|builtin)\//;
const WEB_PAGE = { body: '\n<!doctype html><title>Log in</title>', headers: { 'content-type': 'text/html' } };
const FOREVER = new Promise(() => {});

/** The viewer on the small worlds. `show` opens a map afresh, and gives its picture. */
async function start(t, { map = 'vale', haste = 5, ...options } = {}) {
  const data = smallWorlds(t);
  const faults = [hastyWorkers(haste)];
  const tab = await openViewer(t, { backend, data, map, view: VIEWS[map][0], size: SMALL, faults, ...options });
  const show = async (map, nth = 0, data = undefined) => {
    await tab.viewer.open({ data, map, view: VIEWS[map][nth], settings: { time: 0 } });
    return tab.picture();
  };
  const mended = async () => {
    await tab.page.waitForFunction(() => window.viewer.problems().length === 0, null, { polling: 50 });
    return tab.picture();
  };
  const named = async () => (await tab.viewer.problems()).map(({ code, file }) => `${code} ${file}`).sort();
  return { ...tab, data, faults, show, mended, named };
}

const assertSame = (picture, clean, what) => assert.equal(picture.agreement(clean), 1, what);

/** Each makes one request fail in its own way, and names the message that it gets if it lasts. */
const FAULTS = [
  [{ status: 500 }, /HTTP 500/],
  [{ status: 503 }, /HTTP 503/],
  [{ status: 429, headers: { 'retry-after': '1' } }, /HTTP 429/],
  [{ reset: true }, /out of reach/],
  [{ cut: true }, /cut off/],
  [{ stall: true }, /gone silent/],
  [{ delay: FOREVER }, /gone silent/],
  [{ ...WEB_PAGE, ignoreRange: true }, /web page/],
];

describe('a faulty host', { timeout: 600_000 }, () => {
  test('passing faults heal before the view settles, and name nothing', async (t) => {
    const { faults, show, picture, named, server } = await start(t);
    const clean = await picture();
    const kinds = [...FAULTS.map(([fault]) => fault), { short: true }];
    faults.push(
      ...kinds.map((fault, nth) => ({ match: stripe(nth), times: fault.stall || fault.delay ? 1 : 2, ...fault })),
    );
    assertSame(await show('vale'), clean);
    assert.ok(faults.slice(1).every(({ times }) => times === 0));
    assert.ok(server.requestsFor(stripe(5))[1].aborted, 'a stalled request is given up');

    const cleanField = await show('field');
    const ranged = kinds.filter(({ delay, stall }) => !delay && !stall);
    for (const [nth, fault] of ranged.entries())
      for (const match of [nth % 2 ? 'field.map' : FLOOR, ...(nth > 2 ? ['/0/realmview.json'] : [])])
        faults.push({ match, times: 1, ...fault });
    assertSame(await show('field'), cleanField);
    assert.deepEqual(await named(), []);
  });

  test('lasting faults are named once, and heal when they end', async (t) => {
    const { faults, show, picture, named, mended, server, viewer } = await start(t);
    const clean = await picture();
    const view = await viewer.view();
    const [short, absent, forbidden] = [0, 1, 2].map((nth) => stripe(FAULTS.length + nth));
    faults.push(
      ...FAULTS.map(([fault], nth) => ({ match: stripe(nth), ...fault })),
      { match: short, short: true },
      { match: absent, status: 404 },
      { match: forbidden, status: 403 },
    );
    assert.ok((await show('vale')).agreement(clean) < 0.9);
    const expected = [
      ...FAULTS.map((_, nth) => `fetch-failed ${stripe(nth)}`),
      `unreadable-file ${short}`,
      `missing-file ${absent}`,
      `fetch-failed ${forbidden}`,
    ];
    assert.deepEqual(await named(), expected.sort());
    const problems = await viewer.problems();
    for (const [nth, [, message]] of FAULTS.entries())
      assert.match(problems.find(({ file }) => file === stripe(nth)).message, message);
    for (const file of [absent, forbidden]) assert.equal(server.requestsFor(file).length, 2, 'clean, and once more');

    faults.length = 1;
    assertSame(await mended(), clean);
    assert.deepEqual(await viewer.view(), view);
  });

  test('pauses grow, and Retry-After is kept to in both its forms', async (t) => {
    const { faults, show, server, named } = await start(t, { haste: 1 });
    const date = new Date(Date.now() + 2500).toUTCString();
    faults.push(
      { match: stripe(0), status: 429, headers: { 'retry-after': '1' }, times: 1 },
      { match: stripe(1), status: 503, headers: { 'retry-after': date }, times: 1 },
      { match: stripe(2), status: 500, times: 5 },
      { match: stripe(3), status: 429, headers: { 'retry-after': '3600' } },
    );
    await show('vale');
    const times = (nth) =>
      server
        .requestsFor(stripe(nth))
        .map(({ at }) => at)
        .slice(1);
    assert.ok(times(0)[1] - times(0)[0] >= 1000);
    assert.ok(times(1)[1] >= Date.parse(date));
    for (const [nth, at] of times(2).slice(1).entries()) assert.ok(at - times(2)[nth] >= 40 * 2 ** nth);
    assert.equal(times(3).length, 1);
    assert.deepEqual(await named(), [`fetch-failed ${stripe(3)}`]);
  });

  test('slow downloads do not time out, nor do the requests that queue behind them', async (t) => {
    const { faults, show, picture, server } = await start(t);
    const clean = await picture();
    server.requests.length = 0;
    // The browser opens six connections. Two seconds of silence would end a request.
    faults.push({ match: '.blp', drip: { pieces: 20, ms: 200 }, times: 6 });
    assertSame(await show('vale'), clean);
    assert.equal(server.requestsFor('.blp').length, 16);
    assert.ok(!server.requests.some(({ aborted }) => aborted));
  });

  test('with a fifth of all requests failing, the picture is the clean one', async (t) => {
    const { faults, show, mended, viewer, picture } = await start(t);
    const tour = async (map) => {
      const pictures = [await show(map)];
      await viewer.look(VIEWS[map][1]);
      await viewer.settled();
      return [...pictures, await mended()];
    };
    const clean = [...(await tour('vale')), ...(await tour('field'))];
    let [seed, failures] = [1, 0];
    const kinds = [{ status: 500 }, { status: 503 }, { reset: true }, { cut: true }];
    for (const [nth, fault] of kinds.entries()) {
      const when = () => {
        seed = (seed * 48271) % 0x7fffffff;
        return seed / 0x7fffffff < 0.05 / (1 - 0.05 * nth) && Boolean(++failures);
      };
      faults.push({ match: GAME_FILES, when, ...fault });
    }
    const faulty = [...(await tour('vale')), ...(await tour('field'))];
    for (const [nth, one] of faulty.entries()) assertSame(one, clean[nth], `picture ${nth}`);
    assert.ok(failures >= 5, `only ${failures} requests failed`);
    assert.ok((await picture()).distinctColours() > 3);
  });

  test('both games outlast going offline, and are whole once back', async (t) => {
    const { show, mended, viewer, picture, page, named } = await start(t, { haste: 10 });
    for (const map of ['vale', 'field']) {
      await show(map);
      await viewer.look(VIEWS[map][1]);
      const clean = await picture();
      await show(map);
      await page.context().setOffline(true);
      await viewer.look(VIEWS[map][1]);
      assert.ok((await picture()).agreement(clean) < 0.5);
      assert.match((await named()).join(), /^fetch-failed [^,]+$/);
      await page.context().setOffline(false);
      assertSame(await mended(), clean, map);
    }
  });

  test('a Mir player stays where they walked to while the map mends', async (t) => {
    const { faults, show, mended, viewer, picture, page } = await start(t, { map: 'field', haste: 10 });
    const walk = async () => {
      await page.focus('canvas');
      await page.keyboard.press('ArrowRight');
      const [x] = VIEWS.field[0].center;
      await page.waitForFunction((x) => window.viewer.view().center[0] === x + 48, x);
      await viewer.look({ center: [x + 24, 336] });
    };
    await walk();
    const clean = await picture();
    faults.push({ match: 'Objects.Lib', status: 500 });
    await show('field');
    await walk();
    faults.length = 1;
    assertSame(await mended(), clean);
  });

  test('a library that is replaced between two ranges is read again, not mixed', async (t) => {
    const { faults, show, viewer, picture, data, named } = await start(t, { map: 'field' });
    const headers = { etag: '"first"' };
    faults.push({ match: FLOOR, headers });
    const changes = [
      ['by its tag', { shift: 7 }, '"second"'],
      ['by its size', { shift: 9, filler: 3 }, '"second"'],
    ];
    for (const [how, content, etag] of changes) {
      const before = await show('field');
      writeFileSync(join(data, FLOOR), floorLibrary(content));
      headers.etag = etag;
      await viewer.look(VIEWS.field[1]);
      await viewer.settled();
      await viewer.look(VIEWS.field[0]);
      const after = await picture();
      assert.deepEqual(await named(), [], how);
      assert.ok(after.agreement(before) < 0.5, how);
      assertSame(after, await show('field'), how);
    }

    const clean = await picture();
    let replies = 0;
    Object.defineProperty(headers, 'etag', { get: () => `"${replies++}"`, enumerable: true });
    assertSame(await show('field'), clean, 'a host whose tags mean nothing');
    assert.deepEqual(await named(), []);
  });

  test('a host that ignores Range, or sends part of each, gives the same picture', async (t) => {
    const { faults, show, picture } = await start(t, { map: 'field' });
    const clean = await picture();
    for (const fault of [{ ignoreRange: true }, { short: true }]) {
      faults[1] = { match: /\/roots\//, ...fault };
      assertSame(await show('field'), clean);
    }
  });

  test('a late reply for a closed map never shows in the next', async (t) => {
    const { faults, show, viewer, server, page, named, picture } = await start(t, { map: 'field', haste: 1 });
    const clean = await picture();
    const held = gate();
    faults.push({ match: stripe(0), delay: held.opened, status: 404 }, { match: stripe(1), delay: held.opened });
    await viewer.open({ map: 'vale', view: VIEWS.vale[0] });
    while (!server.requestsFor(stripe(1)).length) await page.waitForTimeout(20);
    await show('field');
    held.open();
    while (!server.requestsFor(/stripe[01]\.blp/).every(({ aborted }) => aborted)) await page.waitForTimeout(20);
    assertSame(await picture(), clean);
    assert.deepEqual(await named(), []);
  });
});

describe('the page', { timeout: 600_000 }, () => {
  test('reads another origin under its policy, with no credentials, once that origin allows it', async (t) => {
    const faults = [{ match: /./, cors: false }];
    const other = await startServer(t, { data: smallWorlds(t), cors: true, faults });
    const own = await startServer(t, { faults: [hastyWorkers(10)] });
    // Cookies go by host and not by port, so only the request's own mode keeps this one at home.
    const storageState = { cookies: [{ name: 'pass', value: 'secret', domain: '127.0.0.1', path: '/' }] };
    const address = `${own.url}?panel=0&map=field&data=${other.roots[0]}#v=1&center=504,336&zoom=1&time=0`;
    const { page, viewer, picture, errors } = await openPage(t, address, { backend, size: SMALL, storageState });
    assert.match(await page.textContent('#curtain'), /realmview\.json.*CORS/);
    await viewer.settled();

    faults.length = 0;
    await page.waitForFunction(() => window.viewer.map());
    assert.ok((await picture()).distinctColours() > 3);
    assert.deepEqual(await viewer.view(), VIEWS.field[0]);
    assert.deepEqual(await viewer.problems(), []);
    await viewer.check();
    assert.ok(own.requestsFor('/builtin/realmview.json').every(({ headers }) => headers.cookie === 'pass=secret'));
    assert.ok(other.requestsFor(FLOOR).length > 0);
    assert.ok(!other.requests.some(({ headers }) => headers.cookie || headers.authorization));
    errors.push(...errors.splice(0).filter((text) => !/blocked by CORS policy/.test(text)));
  });

  test('says so when the index stalls, and opens the map when it comes', async (t) => {
    const faults = [hastyWorkers(20), { match: '/0/realmview.json', delay: FOREVER }];
    const server = await startServer(t, { data: smallWorlds(t), faults });
    const address = `${server.url}?panel=0&map=field&data=${server.roots[0]}#v=1&time=0`;
    const { page, viewer } = await openPage(t, address, { backend, size: SMALL });
    assert.match(await page.textContent('#curtain'), /realmview\.json.*gone silent/);
    await viewer.settled();
    faults.length = 1;
    await page.waitForSelector('#curtain', { state: 'hidden' });
    assert.equal((await viewer.map()).name, 'field');
  });
});
