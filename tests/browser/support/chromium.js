import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Chromium otherwise takes the GPU away from a site that loses it twice. */
const FORGIVING = ['--disable-domain-blocking-for-3d-apis', '--disable-gpu-process-crash-limit'];

/** What the browser offers, always on the software GPU, so that pictures are the same on every machine. */
const GPU_FLAGS = {
  webgpu: [
    '--enable-unsafe-webgpu',
    // Without Vulkan the device is lost at the first frame.
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-webgpu-adapter=swiftshader',
    '--use-angle=swiftshader',
  ],
  webgl2: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  none: ['--disable-gpu', '--disable-3d-apis'],
};

const INSTALL_ADVICE = {
  linux: 'sudo apt install chromium (or your distribution’s equivalent)',
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

export function findChromium() {
  const { PATH = '', REALMVIEW_CHROMIUM, PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (REALMVIEW_CHROMIUM) {
    if (existsSync(REALMVIEW_CHROMIUM)) return REALMVIEW_CHROMIUM;
    throw new Error(`REALMVIEW_CHROMIUM names ${REALMVIEW_CHROMIUM}, which does not exist.`);
  }
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
  const windowsFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA].filter(Boolean);
  const found = [
    ...names.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))),
    ...['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...[
      'Chromium/Application/chrome.exe',
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((program) => windowsFolders.map((folder) => join(folder, program))),
  ].find(existsSync);
  if (found) return found;
  const advice = INSTALL_ADVICE[process.platform] ?? INSTALL_ADVICE.linux;
  throw new Error(`Found no Chromium or Chrome. Run: ${advice}\nOr set REALMVIEW_CHROMIUM to the program's path.`);
}

const running = new Map();

/** One browser for each of `webgpu`, `webgl2` and `none`, started on first use. */
export function browserOffering(gpu) {
  if (!Object.hasOwn(GPU_FLAGS, gpu)) throw new Error(`unknown back end "${gpu}"`);
  if (!running.has(gpu)) {
    running.set(
      gpu,
      chromium.launch({ executablePath: findChromium(), args: [...QUIET, ...FORGIVING, ...GPU_FLAGS[gpu]] }),
    );
  }
  return running.get(gpu);
}

export async function closeBrowsers() {
  const browsers = [...running.values()];
  running.clear();
  await Promise.allSettled(browsers.map(async (browser) => (await browser).close()));
}
