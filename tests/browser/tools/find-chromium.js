// Prints the browser that the tests will use, or how to get one.

import { findChromium } from '../support/chromium.js';

try {
  console.log(findChromium());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
