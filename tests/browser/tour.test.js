import assert from 'node:assert/strict';
import { test } from 'node:test';
import { STOPS } from '../../www/scripts/tour/stops.js';
import { violations } from './support/accessibility.js';
import { BACKENDS, openPage, Picture, startServer } from './support/index.js';

const options = { backend: BACKENDS[0], size: [280, 240], reducedMotion: 'reduce' };
const stopIs = (page, { title }) => page.locator('#tour-title', { hasText: title }).waitFor();
const stop = (name) => STOPS.find(({ id }) => id === name);

/** The card covers much of so small a tab. */
async function canvasOf({ evaluate }) {
  const png = await evaluate(async () => {
    await window.viewer.settled();
    return (await (await window.viewer.capture()).bytes()).toBase64();
  });
  return Picture.decode(Buffer.from(png, 'base64'));
}

test('each stop has two sentences, and the ids in people’s links stay', () => {
  const ids = `horizon ring-cache lod treatments holes blend-maps passes specular-mask water
    mir-layers ghost additive lights`;
  assert.deepEqual(new Set(STOPS.map(({ id }) => id)), new Set(ids.split(/\s+/)));
  for (const { id, text, hash } of STOPS) {
    assert.equal(text.match(/\.( |$)/g).length, 2, id);
    assert.match(hash, /&(fov|zoom)=/, `${id} would keep the last stop’s lens`);
  }
});

test('the keyboard leads through every stop, and each shows a difference', async (t) => {
  const tab = await openPage(t, `${(await startServer(t)).url}?map=cave`, options);
  const { page, viewer, requested } = tab;
  assert.ok(!requested.some((path) => /tour|chinese|help|exports/.test(path)), 'none of these loads before its use');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');

  for (const current of STOPS) {
    await stopIs(page, current);
    assert.equal(new URL(page.url()).searchParams.get('tour'), current.id);
    assert.equal(await page.locator('#notice').isHidden(), true, current.id);
    const before = await canvasOf(tab);
    assert.equal(await page.locator('#tour [aria-pressed=true]').count(), 1, current.id);
    await page.locator('#tour [aria-pressed=false]').first().dispatchEvent('click');
    assert.ok((await canvasOf(tab)).agreement(before, 8) < 0.998, `${current.id} shows no difference`);
    if (current === STOPS[1]) assert.deepEqual(await violations(tab), []);
    await page.keyboard.press('Enter');
  }

  await page.locator('#tour').waitFor({ state: 'hidden' });
  assert.equal(new URL(page.url()).searchParams.has('tour'), false);
  assert.equal((await viewer.settings()).hour, 12);
  assert.equal(await page.evaluate(() => document.activeElement.id), 'view');
  assert.equal(await page.locator('#invitation').isHidden(), true);
});

test('a stop’s link opens it, Back returns to it, and another map ends the tour', async (t) => {
  const { url } = await startServer(t);
  const { page, viewer } = await openPage(t, `${url}?map=town&tour=<b>#v=1`, { ...options, size: [660, 320] });
  await page.getByRole('alert').getByText('no stop “<b>”').waitFor();

  await page.goto(await page.locator('#tour-stops a[title=Lights]').getAttribute('href'));
  await stopIs(page, stop('lights'));
  assert.equal((await viewer.settings()).hour, 19);
  await page.getByRole('link', { name: 'Previous stop' }).press('ArrowLeft');
  await stopIs(page, stop('additive'));
  await page.goBack();
  await stopIs(page, stop('lights'));

  await page.getByRole('button', { name: 'Controls' }).click();
  await page.getByRole('button', { name: 'cave' }).click();
  await page.locator('#tour').waitFor({ state: 'hidden' });
  assert.equal((await viewer.settings()).hour, 12);
  assert.equal(new URL(page.url()).search, '?map=cave');
});
