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

/** Gives the same picks on every run. */
function seeded(state) {
  const fraction = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(fraction() * items.length)];
  const several = (most, make) => Array.from({ length: Math.floor(fraction() * (most + 1)) }, make);
  return { fraction, pick, several };
}

const AWKWARD = [
  ...'&=#%+,.?/ <>"\'\n比😀',
  '%20',
  '%zz',
  '__proto__',
  'v=1',
  'eye',
  'layers.',
  '-',
  '1e999',
  'null',
  '7',
];

test('any view and settings come back from their link, which no browser rewrites', () => {
  const { fraction, pick, several } = seeded(7);
  const number = () => (fraction() - 0.5) * 10 ** pick([-12, -3, 0, 2, 5, 22, 300]);
  const point = (length) => Array.from({ length }, () => (fraction() - 0.5) * pick([1e-4, 10, 4e5]));
  const value = () => pick([true, false, null, number(), `w${several(4, () => pick(AWKWARD)).join('')}`]);
  const assertSame = (actual, expected, hash) => {
    if (Array.isArray(expected)) {
      assert.equal(actual.length, expected.length, hash);
      for (const [nth, one] of expected.entries()) assert.ok(Math.abs(actual[nth] - one) <= 0.000501, hash);
    } else if (typeof expected === 'number') assert.ok(Math.abs(actual / expected - 1) < 1e-9, hash);
    else assert.equal(actual, expected, hash);
  };

  for (let round = 0; round < 3000; round++) {
    const views = [undefined, { eye: point(3), target: point(3), fov: number() }, { center: point(2), zoom: number() }];
    const link = { view: pick(views), settings: several(5, (_, nth) => [`${pick(['', 'layers.'])}s${nth}`, value()]) };
    const hash = formatHash(link);
    assert.equal(new URL(hash, 'http://localhost/').hash, hash);
    const back = parseHash(hash);
    const [sent, received] = [link, back].map(({ view, settings }) => [...Object.entries(view ?? {}), ...settings]);
    assert.equal(received.length, sent.length, hash);
    for (const [nth, [name, expected]] of sent.entries()) {
      assert.equal(received[nth][0], name, hash);
      assertSame(received[nth][1], expected, hash);
    }
    assert.equal(formatHash(back), hash);
  }
});

test('a mangled link is refused for its version or gives plain values, and touches nothing else', () => {
  const { fraction, pick, several } = seeded(8);
  const prototypeNames = Object.getOwnPropertyNames(Object.prototype);
  let accepted = 0;
  for (let round = 0; round < 5000; round++) {
    const letters = [...pick(Object.keys(LINKS))];
    several(6, () => letters.splice(1 + fraction() * letters.length, pick([0, 1, 9]), pick(AWKWARD)));
    const hash = letters.join('');
    if (!/^#&*(\?&*)?(v=1(&|$)|$)/.test(hash)) {
      assert.throws(() => parseHash(hash), SyntaxError, hash);
      continue;
    }
    const { view, settings } = parseHash(hash);
    const values = [...Object.values(view ?? {}).flat(), ...flatten(nest(settings)).values()];
    assert.ok(
      values.every((value) => value === null || (typeof value !== 'object' && !Number.isNaN(value))),
      hash,
    );
    accepted += 1;
  }
  assert.ok(accepted > 1000 && accepted < 4500);
  assert.deepEqual(Object.getOwnPropertyNames(Object.prototype), prototypeNames);
});
