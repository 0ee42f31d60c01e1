import assert from 'node:assert/strict';
import { distance } from './picture.js';

export function assertColour(actual, expected, levels = 1, what = 'the pixel') {
  assert.ok(distance(actual, expected) <= levels, `${what} is ${actual}, not ${expected.map(Math.round)}`);
}

/** `share` of `over`, and the rest of `under`. */
export const mix = (under, over, share) => under.map((value, channel) => value + (over[channel] - value) * share);
export const sum = (under, over) => under.map((value, channel) => Math.min(255, value + over[channel]));
export const times = (colour, share) => colour.slice(0, 3).map((value) => value * share);
export const is = (expected) => (colour) => distance(colour, expected) <= 1;
