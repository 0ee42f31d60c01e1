import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { NEEDS_NGINX, NEEDS_SEAWEEDFS, startNginx, startSeaweedfs } from './support/hosts.js';
import { BACKENDS, DEMO, openPage, realmview, realmviewServe, temporaryFolder } from './support/index.js';

function publish(root, ...options) {
  const { status, stderr } = realmview('publish', DEMO, '--server-data', '--out', join(root, 'maps'), ...options);
  assert.equal(status, 0, stderr);
}

async function visit(t, address, map) {
  const url = `${address}?panel=0&map=${map}#v=1&time=0`;
  const tab = await openPage(t, url, { backend: BACKENDS[0], size: [240, 160] });
  const picture = await tab.picture();
  assert.ok(picture.distinctColours() > 100);
  const overview = await tab.evaluate(async () => {
    const { data } = await window.viewer.overviewImage();
    return data.reduce((hash, byte) => (hash * 31 + byte) | 0, 0);
  });
  return { ...tab, picture, overview };
}

/** The published map looks as it does in the folder that it came from. */
async function assertSame(t, address, map) {
  const [hosted, original] = [await visit(t, address, map), await visit(t, await realmviewServe(t, DEMO), map)];
  assert.equal(hosted.picture.agreement(original.picture), 1);
  assert.equal(hosted.overview, original.overview);
  assert.deepEqual(await hosted.viewer.map(), await original.viewer.map());
  assert.deepEqual(await hosted.viewer.problems(), []);
  await original.page.close();
  return hosted;
}

describe('a published site', () => {
  test('works on nginx, under a sub-path', NEEDS_NGINX, async (t) => {
    const root = temporaryFolder(t);
    publish(root);
    const address = await startNginx(t, root);
    for (const map of ['island', 'town']) {
      const { requested, page } = await assertSame(t, address, map);
      assert.deepEqual(
        requested.filter((path) => !/^\/maps(\/|$)/.test(path)),
        [],
      );
      await page.close();
    }
    const get = (path, headers) => fetch(`${address}/data/${path}`, { headers });
    assert.equal((await get('Map/town.map', { range: 'bytes=0-63', 'accept-encoding': 'gzip' })).status, 206);
    assert.equal((await get('World/Maps/island/island.wdl')).headers.get('content-encoding'), 'gzip');
  });

  const needsBoth = { skip: NEEDS_NGINX.skip || NEEDS_SEAWEEDFS.skip };
  test('reads its data from an S3 store on another origin', needsBoth, async (t) => {
    const root = temporaryFolder(t);
    publish(root, '--map', 'cave');
    const address = await startNginx(t, root);
    const store = await startSeaweedfs(t, new URL(address).origin);
    publish(root, '--map', 'cave', '--map', 'town', '--data-url', store.url);
    await store.upload(join(root, 'maps/data'));
    rmSync(join(root, 'maps/data'), { recursive: true });

    const { viewer } = await assertSame(t, address, 'cave');
    assert.deepEqual(await viewer.check(), []);
    assert.equal((await fetch(store.url)).status, 403);
    assert.equal((await fetch(`${store.url}Map/cave.map`, { headers: { range: 'bytes=0-63' } })).status, 206);
  });
});
