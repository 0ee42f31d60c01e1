import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BACKENDS, openViewer } from './support/index.js';
import { hastyTimers, SMALL, smallWorlds, stripe, VIEWS, WORKER_SCRIPTS } from './support/small-worlds.js';

const [backend] = BACKENDS;
const VALE = { map: 'vale', view: VIEWS.vale[0] };

/** Workers meet `death` when they ask for a file whose address has been passed to `curse`. */
async function start(t, death, options) {
  const prelude = `{
    const plain = fetch;
    globalThis.fetch = async (request) => {
      const response = await plain(request);
      if (!response.headers.has('x-cursed')) return response;
      ${death};
      return new Promise(() => {});
    };
  }`;
  const faults = [{ match: WORKER_SCRIPTS, prelude }];
  const tab = await openViewer(t, { backend, data: smallWorlds(t), ...VALE, size: SMALL, faults, ...options });
  const curse = (match, times) => faults.push({ match, times, headers: { 'x-cursed': 'yes' } });
  return { ...tab, faults, curse };
}

describe('a worker that dies', { timeout: 600_000 }, () => {
  const deaths = [
    ['of an error', 'setTimeout(() => { throw new WebAssembly.RuntimeError("unreachable"); })'],
    ['of a rejected promise', 'Promise.reject(new WebAssembly.RuntimeError("unreachable"))'],
    ['with no word', 'close()', { initScript: hastyTimers(12) }],
  ];
  for (const [how, death, options] of deaths) {
    test(`${how} is replaced, and only its file fails`, async (t) => {
      const { viewer, picture, curse, errors, faults } = await start(t, death, options);
      const clean = await picture();
      curse(stripe(2));
      // It dies but once, so this file is not to blame.
      curse(stripe(9), 1);
      await viewer.open(VALE);
      const agreement = (await picture()).agreement(clean);
      assert.ok(agreement > 0.9 && agreement < 1, `one stripe of 16 differs, not ${1 - agreement} of the picture`);
      const problems = await viewer.problems();
      assert.deepEqual(
        problems.map(({ code, file }) => [code, file]),
        [['unreadable-file', stripe(2)]],
      );
      assert.match(problems[0].message, /worker stopped/);

      faults.length = 1;
      await viewer.open(VALE);
      assert.equal((await picture()).agreement(clean), 1);
      errors.push(...errors.splice(0).filter((text) => !/unreachable/.test(text)));
    });
  }
});

describe('the viewer’s own files', { timeout: 600_000 }, () => {
  test('are asked for again: its module, the decoder and the tools', async (t) => {
    const faults = [
      { match: /viewer-.*\.js$/, status: 500, times: 1 },
      { match: /viewer-.*\.wasm$/, cut: true, times: 2 },
      { match: '/worker.js', status: 500, times: 3 },
      { match: /decoder.*\.wasm$/, cut: true, times: 3 },
      { match: /tools.*\.js$/, reset: true, times: 2 },
      { match: /tools.*\.wasm$/, status: 503, times: 2 },
    ];
    const { viewer, errors } = await openViewer(t, { backend, data: smallWorlds(t), ...VALE, size: SMALL, faults });
    assert.deepEqual(await viewer.problems(), []);
    assert.deepEqual(await viewer.check(), []);
    assert.deepEqual(
      faults.map(({ times }) => times),
      [0, 0, 0, 0, 0, 0],
    );
    errors.push(...errors.splice(0).filter((text) => !/fetch|WebAssembly|network/i.test(text)));
  });
});
