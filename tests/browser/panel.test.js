// The panel, used by mouse and keyboard, through the real `realmview serve`.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { violations } from './support/accessibility.js';
import { BACKENDS, DEMO, describeBackends, openPage, realmviewServe, temporaryFolder } from './support/index.js';

const STILL = '#v=1&time=0';
const button = (page, name) => page.getByRole('button', { name, exact: true });
const unfold = (page, title) => page.locator('summary', { hasText: title }).click();
const mapIs = (page, kind) => page.waitForFunction((kind) => window.viewer.map()?.kind === kind, kind);
/** The part of a 720-pixel tab that the panel leaves clear. */
const besidePanel = (picture) => picture.crop(360, 0, 360, picture.height);

describeBackends('the panel', (backend) => {
  test('changes the picture, goes to the town in one click, and Back returns to the same view', async (t) => {
    const { page, viewer, picture, requested } = await openPage(t, (await realmviewServe(t)) + STILL, {
      backend,
      size: [720, 300],
    });
    await button(page, 'Not now').click();
    const plain = besidePanel(await picture());
    await page.getByLabel('Blend mode').selectOption('weights');
    const weights = besidePanel(await picture());
    assert.ok(weights.agreement(plain, 4) < 0.9);

    await button(page, 'town').click();
    await mapIs(page, 'mir');
    await viewer.set({ time: 0 });
    const town = besidePanel(await picture());
    assert.ok(town.agreement(weights, 4) < 0.1 && town.distinctColours() > 100);
    assert.ok(requested.some((path) => path.endsWith('/town.map')));
    assert.equal(await page.getByLabel('View distance').count(), 0);
    await page.getByLabel('Wireframe').check();
    assert.ok(besidePanel(await picture()).agreement(town, 4) < 0.99);

    await page.goBack();
    await mapIs(page, 'terrain');
    assert.ok(besidePanel(await picture()).agreement(weights, 2) > 0.99);
    assert.equal(await page.getByLabel('Blend mode').inputValue(), 'weights');
    assert.equal(await page.getByLabel('Wireframe').isChecked(), false);
  });
});

describe('the panel', () => {
  const [backend] = BACKENDS;

  test('measures the blend modes, shows live figures and travels by the overview', async (t) => {
    const url = `${await realmviewServe(t)}${STILL}&blend=per-vertex`;
    const { page, viewer, requested } = await openPage(t, url, { backend, size: [320, 300] });
    await viewer.settled();
    await button(page, 'Controls').click();
    await unfold(page, 'Cost of blend modes');
    await button(page, 'Measure on this view').click();
    const draws = async (mode) => Number(await page.getByRole('row', { name: mode }).locator('td').first().innerText());
    const measured = { 'multi-pass': await draws('multi-pass'), 'by-texture': await draws('by-texture') };
    assert.equal((await viewer.settings()).blend, 'per-vertex');
    for (const [blend, count] of Object.entries(measured)) {
      await viewer.set({ blend });
      await viewer.settled();
      assert.equal((await viewer.stats()).draws, count, blend);
    }
    await unfold(page, 'Figures');
    await page.locator('#figure-list div', { hasText: new RegExp(`^Draws${(await viewer.stats()).draws}$`) }).waitFor();
    await unfold(page, 'Figures');

    const map = page.locator('#overview-map');
    const { width, height } = await map.boundingBox();
    const tilesAskedFor = () => new Set(requested.filter((path) => path.endsWith('.adt'))).size;
    const before = tilesAskedFor();
    await map.click({ position: { x: width * 0.3, y: height * 0.25 } });
    await viewer.settled();
    const { camera } = await viewer.overview();
    assert.ok(Math.hypot(camera.x - 0.3, camera.y - 0.25) < 0.02, JSON.stringify(camera));
    assert.ok(tilesAskedFor() > before);
    await page.waitForFunction(() => {
      const image = document.querySelector('#overview-image');
      return new Set(image.getContext('2d').getImageData(0, 0, image.width, image.height).data).size > 50;
    });
  });

  test('has a working control for every setting, and follows the API', async (t) => {
    const { page, viewer, evaluate } = await openPage(t, `${await realmviewServe(t)}?map=town${STILL}`, {
      backend,
      size: [660, 200],
    });
    await evaluate(() => {
      for (const section of document.querySelectorAll('details')) section.open = true;
    });
    const current = async (name) => name.split('.').reduce((object, key) => object[key], await viewer.settings());
    const controls = await viewer.controls();
    for (const { name, type, default: usual, options, max } of controls) {
      const wanted = { toggle: !usual, choice: options?.at(-1), range: max, number: 2.5 }[type];
      const field = page.locator(`[name="${name}"]`);
      if (type === 'toggle') await field.press('Space');
      if (type === 'choice' || type === 'range') await field.press('End');
      if (type === 'number') await field.fill('2.5').then(() => field.press('Enter'));
      assert.equal(await current(name), wanted, name);
    }
    await button(page, 'Auto: Darkness').click();
    assert.equal(await current('darkness'), null);
    await viewer.set({ hour: 6 });
    assert.equal(await page.locator('[name=hour]').inputValue(), '6');
    await button(page, 'Reset all settings').click();
    for (const { name, default: usual } of controls) assert.equal(await current(name), usual, name);
  });

  test('finds one map among thousands, and names a broken one as text', async (t) => {
    const broken = Object.fromEntries(Array.from({ length: 3000 }, (_, number) => [`maps/m${number}.map`, '']));
    const folder = temporaryFolder(t, { ...broken, 'maps/&lt;b.map': '' });
    const tab = await openPage(t, `${await realmviewServe(t, folder, '--base', DEMO)}?map=town${STILL}`, { backend });
    const { page } = tab;
    assert.equal(await page.locator('#maps button').count(), 100);

    const search = page.getByLabel('Find a map');
    await search.fill('M29');
    assert.equal(await page.locator('#maps button').first().innerText(), 'm29');
    await search.fill('&lt');
    await search.press('Enter');
    await page.getByRole('alert').getByText('&lt;b.map').waitFor();
    await unfold(page, 'Problems');
    await page.locator('#problem-groups').getByText('maps/&lt;b.map').first().waitFor();
    assert.deepEqual(await violations(tab), []);
  });

  test('fits a phone, works by keyboard alone, holds still for reduced motion and passes axe', async (t) => {
    const url = `${await realmviewServe(t)}?map=town`;
    const tab = await openPage(t, url, { backend, size: [320, 560], reducedMotion: 'reduce' });
    const { page, viewer, evaluate } = tab;
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const folded = await page.locator('#panel').boundingBox();
    assert.ok(folded.x >= 0 && folded.x + folded.width <= 320 && folded.height < 70);

    assert.equal((await viewer.settings()).time, 0);

    await press('?');
    assert.ok((await page.getByRole('dialog').innerText()).includes((await viewer.help())[0].action));
    assert.deepEqual(await violations(tab), []);
    await press('Escape', 'Tab', 'Tab', 'Enter');
    assert.equal(await page.locator('#invitation').isHidden(), true);
    await press('Tab', 'Tab', 'Tab', 'Enter');
    assert.equal(await button(page, 'Controls').getAttribute('aria-expanded'), 'true');

    const before = (await viewer.overview()).camera;
    await page.locator('#overview-map').press('ArrowRight');
    assert.ok((await viewer.overview()).camera.x > before.x);

    const isCutOff = await evaluate(() => {
      for (const section of document.querySelectorAll('details')) section.open = true;
      const body = document.querySelector('#panel-body');
      return body.scrollWidth > body.clientWidth;
    });
    assert.equal(isCutOff, false);
    assert.deepEqual(await violations(tab), []);
  });
});
