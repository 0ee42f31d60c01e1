// Chromium on the machine's own GPU if it has one, and else on the software GPU.

import { chromium } from 'playwright-core';
import { browserOffering, findChromium } from '../tests/browser/support/chromium.js';

const HARDWARE_FLAGS = [
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  '--enable-unsafe-webgpu',
  ...(process.platform === 'linux' ? ['--enable-features=Vulkan', '--use-angle=vulkan'] : []),
];
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i;

/**
 * @param {import('playwright-core').Browser} browser
 * @param {string} url WebGPU needs a secure context.
 */
async function gpusOf(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  const names = await page.evaluate(async () => {
    const gl = document.createElement('canvas').getContext('webgl2');
    const info = (await navigator.gpu?.requestAdapter())?.info;
    // Without a GPU the context can be lost at once.
    const names = gl?.getExtension('WEBGL_debug_renderer_info');
    return {
      webgl2: names && gl.getParameter(names.UNMASKED_RENDERER_WEBGL),
      webgpu: info && `${info.vendor} ${info.architecture} ${info.description}`.trim(),
    };
  });
  await page.close();
  return names;
}

/**
 * The baselines draw with WebGL2, so a real GPU must serve that and `backend` alike.
 * @param {'webgpu' | 'webgl2'} backend
 * @param {string} url
 */
export async function startBrowser(backend, url) {
  const native = await chromium.launch({ executablePath: findChromium(), args: HARDWARE_FLAGS });
  const gpus = await gpusOf(native, url);
  if ([gpus.webgl2, gpus[backend]].every((name) => name && !SOFTWARE.test(name))) {
    return { browser: native, gpu: gpus[backend] };
  }
  await native.close();
  const browser = await browserOffering(backend);
  return { browser, gpu: `${(await gpusOf(browser, url))[backend]}, A SOFTWARE GPU: only the ratios carry over` };
}
