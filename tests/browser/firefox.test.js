// Playwright cannot drive a stock Firefox, so a page opens ours in a frame and reports to the test server.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { distance, Picture, startServer, temporaryFolder } from './support/index.js';
import { colourOf, FLOOR, smallWorlds, stripe, VIEWS } from './support/small-worlds.js';
import { lens, middleOf, UNLIT } from './support/terrain.js';

const onPath = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((at) => join(at, name))).find(existsSync);
const [FIREFOX, XVFB] = [onPath('firefox-esr', 'firefox'), onPath('Xvfb')];
const skip = !(FIREFOX && XVFB) && 'it needs Firefox and Xvfb on the PATH';

/** Headless Firefox has no WebGL, so it gets a screen that only exists in memory. */
async function startDisplay(t) {
  const options = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '640x480x24'];
  const display = spawn(XVFB, options, { stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => display.kill());
  const [number] = await once(display.stdout, 'data');
  return `:${String(number).trim()}`;
}

const PREFERENCES = {
  // The software GPU is on Firefox's list of those to avoid.
  'webgl.force-enabled': true,
  // It asks no host but ours for anything.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.preonboarding.enabled': false,
  'browser.startup.homepage_override.mstone': 'ignore',
};

const SIZE = [160, 120];

async function visit(address, size, requests) {
  const report = (name, value) => fetch(`/report/${name}`, { headers: { 'x-value': JSON.stringify(value) } });
  try {
    const frame = Object.assign(document.createElement('iframe'), { src: address, width: size[0], height: size[1] });
    const page = document.body.appendChild(frame).contentWindow;
    while (!page.viewer) {
      const failure = page.document.querySelector('#curtain.failed');
      if (failure) throw new Error(failure.textContent);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    for (const request of requests) {
      await page.viewer.open(request);
      await page.viewer.settled();
      const png = new Uint8Array(await (await page.viewer.capture()).arrayBuffer());
      const problems = [...page.viewer.problems(), ...(await page.viewer.check())];
      await report(request.map, { png: btoa(String.fromCharCode(...png)), problems });
    }
    await report('end', null);
  } catch (error) {
    await report('end', String(error));
  }
}

test('Firefox draws both games', { skip, timeout: 300_000 }, async (t) => {
  const server = await startServer(t, { data: smallWorlds(t) });
  const requests = [
    { map: 'vale', view: VIEWS.vale[0], settings: { time: 0, ...UNLIT } },
    { map: 'field', view: VIEWS.field[0], settings: { time: 0 } },
  ];
  const values = JSON.stringify([`/?panel=0&map=field&data=${server.roots[0]}`, SIZE, requests]);
  const body = `<!doctype html><body><script>(${visit})(...${values})</script>`;
  server.faults.push({ match: '/visit.html', body }, { match: stripe(5), cut: true, times: 1 });
  server.faults.push({ match: FLOOR, status: 503, times: 1 });

  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  const profile = temporaryFolder(t, { 'user.js': lines.join('') });
  const options = ['--no-remote', '--profile', profile, `${server.url}visit.html`];
  const firefox = spawn(FIREFOX, options, {
    stdio: 'ignore',
    env: { ...process.env, HOME: profile, DISPLAY: await startDisplay(t), GDK_BACKEND: 'x11' },
    signal: t.signal,
  });
  const exit = once(firefox, 'exit');
  while (server.requestsFor('/report/end').length === 0 && firefox.exitCode === null) await sleep(50, null, t);
  firefox.kill();
  await exit;

  const reported = (name) => JSON.parse(server.requestsFor(`/report/${name}`)[0].headers['x-value']);
  assert.equal(reported('end'), null);
  const [vale, field] = requests.map(({ map }) => {
    assert.deepEqual(reported(map).problems, []);
    return Picture.decode(Buffer.from(reported(map).png, 'base64'));
  });
  const { pixelOf } = lens(VIEWS.vale[0], SIZE);
  for (let column = 3; column < 13; column++)
    assert.ok(distance(vale.at(...pixelOf(...middleOf(column, 8))), colourOf(column)) <= 3, `stripe ${column}`);
  assert.ok(field.share((colour) => [2, 3].some((nth) => distance(colour, colourOf(nth)) === 0)) > 0.3);
});
