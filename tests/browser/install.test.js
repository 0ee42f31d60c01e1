// What `cargo xtask package` makes, and the git install, each used from outside the checkout as the manual says.

import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BACKENDS, DEMO, openPage, openTab, Picture, startServer, temporaryFolder } from './support/index.js';
import { mustExist, WORKSPACE } from './support/paths.js';
import { serveWith } from './support/program.js';

const [backend] = BACKENDS;
const SIZE = [320, 240];

function packaged(ending) {
  const folder = mustExist(join(WORKSPACE, 'target/packages'), 'run `cargo xtask package`');
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(ending)),
  );
}

function unpack(archive, folder) {
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-xzf', archive, '-C', folder, '--strip-components', '1']);
}

function copyOfExample(t, name) {
  const folder = temporaryFolder(t);
  cpSync(join(WORKSPACE, 'examples', name), folder, { recursive: true });
  return folder;
}

async function assertServesTheTown(t, program) {
  const url = `${await serveWith(t, program, DEMO)}?map=town&panel=0#v=1&time=0`;
  const { viewer, picture } = await openPage(t, url, { backend, size: SIZE });
  assert.ok((await picture()).distinctColours() > 100);
  assert.deepEqual(await viewer.problems(), []);
}

/** Waits for every element of the tab, checks that none has a problem, and gives their pictures. */
async function picturesOf({ page, evaluate }) {
  const problems = await evaluate(async () => {
    await customElements.whenDefined('realm-view');
    const viewers = await Promise.all([...document.querySelectorAll('realm-view')].map((element) => element.ready));
    for (const viewer of viewers) viewer.set({ time: 0 });
    await Promise.all(viewers.map((viewer) => viewer.settled()));
    return viewers.flatMap((viewer) => viewer.problems());
  });
  assert.deepEqual(problems, []);
  const pictures = [];
  for (const element of await page.locator('realm-view').all())
    pictures.push(Picture.decode(await element.screenshot()));
  return pictures;
}

test('the program runs from its archive', async (t) => {
  const folder = temporaryFolder(t);
  unpack(packaged('.tar.gz'), folder);
  await assertServesTheTown(t, join(folder, 'realmview'));
});

const SLOW = { skip: !process.env.REALMVIEW_TEST_GIT_INSTALL && 'slow: run `cargo xtask test --git-install`' };
test('cargo install --git builds a program with its page', SLOW, async (t) => {
  const root = temporaryFolder(t);
  const source = ['--git', pathToFileURL(WORKSPACE).href, 'realmview-cli', '--locked'];
  execFileSync('cargo', ['install', ...source, '--root', root, '--target-dir', join(root, 'target')], { cwd: root });
  await assertServesTheTown(t, join(root, 'bin/realmview'));
});

test('the plain example shows two worlds from the unpacked npm package', async (t) => {
  const site = copyOfExample(t, 'plain');
  unpack(packaged('.tgz'), join(site, 'realmview'));
  symlinkSync(DEMO, join(site, 'data'), 'junction');
  const server = await startServer(t, { data: site });
  const tab = await openTab(t, { backend, size: SIZE });
  await tab.page.goto(`${server.roots[0]}index.html`);

  const [island, town] = await picturesOf(tab);
  assert.ok(island.distinctColours() > 500 && town.distinctColours() > 100 && island.agreement(town, 4) < 0.1);
  assert.deepEqual(
    server.requests.filter(({ path }) => !path.startsWith('/roots/0/')),
    [],
  );
});

test('the Vite example type-checks, and runs both built and in the dev server', async (t) => {
  const root = copyOfExample(t, 'vite');
  const npm = (command) => execSync(`npm ${command}`, { cwd: root, stdio: ['ignore', 'inherit', 'inherit'] });
  npm(`install --silent --prefer-offline --no-audit "${packaged('.tgz')}"`);
  cpSync(DEMO, join(root, 'public/data'), { recursive: true });
  cpSync(join(root, 'node_modules/realmview/builtin'), join(root, 'public/builtin'), { recursive: true });
  npm('run --silent build -- --logLevel warn');

  const vite = await import(pathToFileURL(join(root, 'node_modules/vite/dist/node/index.js')));
  const loopback = { host: '127.0.0.1', port: 0 };
  const options = { root, logLevel: 'warn', server: loopback, preview: loopback };
  const starts = { built: () => vite.preview(options), dev: async () => (await vite.createServer(options)).listen() };
  for (const [name, start] of Object.entries(starts)) {
    const server = await start();
    await t.test(name, async (t) => {
      const tab = await openTab(t, { backend, size: SIZE });
      await tab.page.goto(server.resolvedUrls.local[0]);
      const [day] = await picturesOf(tab);
      await tab.page.getByRole('button', { name: 'Night' }).click();
      const [night] = await picturesOf(tab);
      assert.ok(day.distinctColours() > 100 && night.agreement(day, 4) < 0.9);
      assert.equal(await tab.page.getByRole('status').innerText(), '23:00');
    });
    await server.close();
  }
});
