import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatHash, parseHash } from '../../www/scripts/link.js';
import { flatten, nest } from '../../www/scripts/settings.js';

// People keep links, so these must hold for good.
const LINKS = {
  '#v=1': { view: undefined, settings: [] },
  '#v=1&center=2400,1600.5&zoom=0.125&darkness=null&time=1e-7': {
    view: { center: [2400, 1600.5], zoom: 0.125 },
    settings: Object.entries({ darkness: null, time: 1e-7 }),
  },
  '#v=1&eye=-17066.667,0,420&target=1,-2,3&fov=60&blend=multi-pass&layers.fog=false&wireframe=true': {
    view: { eye: [-17066.667, 0, 420], target: [1, -2, 3], fov: 60 },
    settings: Object.entries({ blend: 'multi-pass', 'layers.fog': false, wireframe: true }),
  },
};

test('links of version 1 read and write the same', () => {
  for (const [hash, link] of Object.entries(LINKS)) {
    assert.deepEqual(parseHash(hash), link);
    assert.deepEqual(parseHash(hash.replaceAll(',', '%2C')), link);
    assert.equal(formatHash(link), hash);
  }
});

test('numbers lose only the digits that mean nothing', () => {
  const link = { view: { center: [1 / 3, -1e-9], zoom: 0.1 + 0.2 }, settings: [['time', 1234567.891]] };
  assert.equal(formatHash(link), '#v=1&center=0.333,0&zoom=0.3&time=1234567.891');
});

test('a hash of another version is refused', () => {
  for (const hash of ['#v=2&zoom=1', '#zoom=1&v=1', '#%']) assert.throws(() => parseHash(hash), /v=1/);
});

test('a gap in a point does not pass for zero', () => {
  assert.deepEqual(parseHash('#v=1&center=5,').view, { center: [5, ''] });
});

test('dotted names nest, and reach no prototype', () => {
  const { settings } = parseHash('#v=1&layers.fog=false&layers.sky=true&__proto__.polluted=true');
  assert.deepEqual([...flatten(nest(settings))], settings);
  assert.equal({}.polluted, undefined);
});
