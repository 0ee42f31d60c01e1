// A static host behind a slow link. The limit is here, not in the browser, so that it holds for workers too.

import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.webp': 'image/webp',
  '.wasm': 'application/wasm',
};
/** What is read whole, as in docs/hosting.md. A range is never compressed. */
const COMPRESSED = /\.(html|css|js|svg|wasm|adt|wdl|wdt|blp|json)$/;
const PACKET_BYTES = 16_384;
const HEADER_BYTES = 250;

/** @typedef {{bitsASecond: number, latencyMs: number}} Link */
/** @typedef {{path: string, bytes: number}} Served */

export class Host {
  /** @type {Link | null} */
  link = null;
  /** @type {Served[]} */
  log = [];
  url = '';
  #files = new Map();
  #linkFreeAt = 0;
  #server = createServer((request, response) => this.#answer(request, response));

  static async start() {
    const host = new Host();
    await once(host.#server.listen(0, '127.0.0.1'), 'listening');
    host.url = `http://127.0.0.1:${host.#server.address().port}`;
    return host;
  }

  /**
   * Paths match in any letter case, so the baselines need no index.
   * @param {string} path
   * @param {() => Buffer} read
   */
  add(path, read) {
    this.#files.set(path.toLowerCase().replaceAll('\\', '/'), { read });
  }

  /**
   * @param {string} prefix
   * @param {string} folder
   */
  addFolder(prefix, folder) {
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      if (statSync(path).isDirectory()) this.addFolder(`${prefix}${name}/`, path);
      else this.add(prefix + name, () => readFileSync(path));
    }
  }

  /** So that no timed request waits for gzip. */
  compressAll() {
    for (const path of this.#files.keys()) if (COMPRESSED.test(path)) this.gzipped(path);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #bytes(path) {
    const file = this.#files.get(path);
    file.bytes ??= file.read();
    return file.bytes;
  }

  gzipped(path) {
    const file = this.#files.get(path);
    file.gzipped ??= gzipSync(this.#bytes(path));
    return file.gzipped;
  }

  #content(path, range) {
    if (!this.#files.has(path)) return { status: 404, body: Buffer.alloc(0) };
    const whole = this.#bytes(path);
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range ?? '') ?? [];
    if (first) {
      const body = whole.subarray(Number(first), last ? Number(last) + 1 : undefined);
      const headers = { 'content-range': `bytes ${first}-${Number(first) + body.length - 1}/${whole.length}` };
      return body.length > 0 ? { status: 206, body, headers } : { status: 416, body };
    }
    // Without a limit, compressing would only take time.
    if (!this.link || !COMPRESSED.test(path)) return { status: 200, body: whole };
    return { status: 200, body: this.gzipped(path), headers: { 'content-encoding': 'gzip' } };
  }

  async #answer(request, response) {
    const [arrived, link] = [performance.now(), this.link];
    const path = decodeURIComponent(request.url.split('?')[0]).toLowerCase().replace(/\/$/, '/index.html');
    const { status, body, headers } = this.#content(path, request.headers.range);
    const served = { path, bytes: 0 };
    this.log.push(served);
    response.writeHead(status, {
      'cache-control': 'max-age=600',
      'content-length': body.length,
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
      ...headers,
    });
    if (!link) return void response.end(body);

    // Replies take turns on the link, a packet at a time. A late timer costs no bandwidth: only planned times count.
    let due = arrived + link.latencyMs;
    await sleep(Math.max(0, due - performance.now()));
    do {
      const packet = body.subarray(served.bytes, served.bytes + PACKET_BYTES);
      const bytes = packet.length + (served.bytes === 0 ? HEADER_BYTES : 0);
      due = this.#linkFreeAt = Math.max(due, this.#linkFreeAt) + (bytes * 8000) / link.bitsASecond;
      if (due > performance.now()) await sleep(due - performance.now());
      response.write(packet);
      served.bytes += packet.length;
    } while (served.bytes < body.length && !response.destroyed);
    response.end();
  }
}
