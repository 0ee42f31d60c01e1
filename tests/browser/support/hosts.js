// Real hosts, on loopback, set up as docs/hosting.md says.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { filesIn } from './folders.js';

const LOOPBACK = '127.0.0.1';
const MANUAL = readFileSync(new URL('../../../docs/hosting.md', import.meta.url), 'utf8');
const example = (language) => MANUAL.split(`\`\`\`${language}`)[1].split('```')[0];

const find = (name) =>
  [...process.env.PATH.split(delimiter), '/usr/sbin'].map((folder) => join(folder, name)).find(existsSync);
const needs = (name, packageName) => ({
  skip: find(name)
    ? false
    : `${name} is not on the PATH: install ${packageName}, or micromamba and run cargo xtask test`,
});
export const NEEDS_NGINX = needs('nginx', 'nginx');
export const NEEDS_SEAWEEDFS = needs('weed', 'SeaweedFS');

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs a program, in a folder of its own that holds `files`, until the test ends. Gives a way to wait for it. */
function start(t, name, files, options) {
  const folder = mkdtempSync(join(tmpdir(), 'realmview-'));
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  const child = spawn(find(name), options(folder), { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  t.after(async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true });
  });
  return async (request) => {
    for (let tries = 0; !(await request().catch(() => undefined))?.ok; tries++) {
      assert.ok(child.exitCode === null && tries < 900, `${name} did not come up:\n${log.slice(-3000)}`);
      await sleep(100);
    }
  };
}

/** Serves `root`/maps, and gives its address. */
export async function startNginx(t, root) {
  const [port] = await freePorts(1);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  // Started by root, nginx looks up an account that not every system has.
  const user = process.getuid() === 0 ? 'user root;' : '';
  const configuration = `${user} daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${temporary.join(' ')}
      types { text/html html; text/css css; text/javascript js; image/svg+xml svg; application/wasm wasm; }
      default_type application/octet-stream;
      server { listen ${LOOPBACK}:${port}; ${example('nginx').replace('/srv/www', JSON.stringify(root))} }
    }`;
  const until = start(t, 'nginx', { 'nginx.conf': configuration }, (folder) => [
    '-p',
    folder,
    '-c',
    'nginx.conf',
    '-e',
    'stderr',
  ]);
  const url = `http://${LOOPBACK}:${port}/maps`;
  await until(() => fetch(`${url}/`));
  return url;
}

/** An S3 gateway whose bucket `maps`, at `url`, pages of `origin` may read. */
export async function startSeaweedfs(t, origin) {
  const names = ['master', 'volume', 'filer', 's3'].flatMap((server) => [`${server}.port`, `${server}.port.grpc`]);
  const ports = new Map((await freePorts(names.length)).map((port, nth) => [names[nth], port]));
  const until = start(t, 'weed', { 's3.json': example('json') }, (folder) => [
    ...['-logtostderr', 'server', `-dir=${folder}`, `-ip=${LOOPBACK}`, `-ip.bind=${LOOPBACK}`],
    ...['-master.telemetry=false', '-master.peers=none', '-master.volumeSizeLimitMB=256', '-volume.minFreeSpace=0'],
    ...['-s3', '-s3.config=s3.json', `-s3.allowedOrigins=${origin}`, '-s3.port.iceberg=0'],
    ...['filer', 's3'].map((server) => `-${server}.localSocket=${join(folder, `${server}.sock`)}`),
    ...[...ports].map(([name, port]) => `-${name}=${port}`),
  ]);
  const url = `http://${LOOPBACK}:${ports.get('s3.port')}/maps/`;
  /** Through the filer, which asks for no key. */
  async function upload(folder) {
    const bucket = `http://${LOOPBACK}:${ports.get('filer.port')}/buckets/maps/`;
    for (const [name, body] of filesIn(folder)) await until(() => fetch(bucket + name, { method: 'PUT', body }));
    await until(() => fetch(`${url}realmview.json`));
  }
  return { url, upload };
}
