// A static host that keeps a log and misbehaves on request. It serves the built site at `/` and each data root at
// `/roots/<number>/`.

import { once } from 'node:events';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { mustExist, SITE } from './paths.js';
import { indexOf } from './program.js';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const BARE_PAGE = Buffer.from(
  '<!doctype html><link rel="icon" href="data:,"><canvas style="position:fixed;inset:0;width:100%;height:100%"></canvas>',
);

const matches = (pattern, path) =>
  typeof pattern === 'string' ? path.toLowerCase().endsWith(pattern.toLowerCase()) : pattern.test(path);

const fromBytes = (bytes) => ({
  size: bytes.length,
  read: (start, end) => Readable.from([bytes.subarray(start, end)]),
});

function fromFile(file) {
  const status = statSync(file, { throwIfNoEntry: false });
  return (
    status?.isFile() && { size: status.size, read: (start, end) => createReadStream(file, { start, end: end - 1 }) }
  );
}

/** Sends a body in one of the ways that go wrong after the headers. */
async function mistreat(body, response, { cut, drip }) {
  const bytes = Buffer.concat(await body.toArray());
  if (!drip) return response.write(bytes.subarray(0, bytes.length >> 1), () => cut && response.destroy());
  const step = Math.ceil(bytes.length / drip.pieces);
  for (let at = 0; at < bytes.length; at += step) {
    response.write(bytes.subarray(at, at + step));
    await sleep(drip.ms, null, { ref: false });
  }
  response.end();
}

/** For a fault's `delay`: `opened` waits until the test calls `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/**
 * `faults` is a list that a test may change at any time; the first that fits a request applies. Each has `match`, a
 * RegExp or the end of a path, and any of:
 * - `times`, how many requests it affects, and `when()`, which picks them;
 * - `delay` (milliseconds, or a promise to wait for), `status`, `headers`, `ignoreRange`, and `cors: false`;
 * - `body`, bytes in place of the file, or `prelude`, text before one of the site's scripts;
 * - `reset`, which drops the connection at once, and `cut` and `stall`, which drop it or go silent in mid-body;
 * - `short`, which sends half and declares no more, and `drip: {pieces, ms}`.
 */
export async function startServer(t, { data = [], faults = [], cors = false } = {}) {
  mustExist(join(SITE, 'index.html'), 'run `cargo xtask site`');
  const folders = [data].flat();
  const generated = new Map([['/bare.html', BARE_PAGE]]);
  for (const [number, folder] of folders.entries())
    generated.set(`/roots/${number}/realmview.json`, indexOf(t, folder));
  const requests = [];

  function find(path) {
    if (generated.has(path)) return fromBytes(generated.get(path));
    const [, number, name] = /^\/roots\/(\d+)\/(.*)$/s.exec(path) ?? [];
    return !path.includes('..') && fromFile(folders[number] ? join(folders[number], name) : join(SITE, path));
  }

  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0]).replace(/^\/$/, '/index.html');
    const logged = { path, range: request.headers.range, status: undefined, bytes: 0, aborted: false };
    requests.push(Object.assign(logged, { headers: request.headers, at: Date.now() }));
    response.on('close', () => {
      logged.aborted = !response.writableEnded;
    });

    const fault =
      faults.find(({ match, times, when }) => times !== 0 && matches(match, path) && (when?.() ?? true)) ?? {};
    if (fault.times) fault.times -= 1;
    await (typeof fault.delay === 'number' ? sleep(fault.delay, null, { ref: false }) : fault.delay);
    if (fault.reset) response.destroy();
    if (response.destroyed) return;

    const headers = { 'cache-control': 'no-store', 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' };
    if (fault.cors ?? cors)
      Object.assign(headers, { 'access-control-allow-origin': '*', 'access-control-expose-headers': '*' });
    const begin = (status, bytes = 0) => {
      Object.assign(logged, { status, bytes });
      return response.writeHead(status, { ...headers, ...fault.headers, 'content-length': bytes });
    };

    const body = fault.prelude ? `${fault.prelude}\n${readFileSync(join(SITE, path))}` : fault.body;
    const content = body === undefined ? find(path) : fromBytes(Buffer.from(body));
    if (fault.status || !content) return begin(fault.status ?? 404).end();
    const range = !fault.ignoreRange && /^bytes=(\d+)-(\d*)$/.exec(logged.range ?? '');
    const start = range ? Number(range[1]) : 0;
    const fullEnd = range?.[2] ? Math.min(Number(range[2]) + 1, content.size) : content.size;
    const end = fault.short ? Math.ceil((start + fullEnd) / 2) : fullEnd;
    if (start >= fullEnd) return begin(range ? 416 : 200).end();
    if (range) headers['content-range'] = `bytes ${start}-${end - 1}/${content.size}`;
    begin(range ? 206 : 200, end - start);
    if (fault.cut || fault.stall || fault.drip) mistreat(content.read(start, end), response, fault);
    else pipeline(content.read(start, end), response, () => {});
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    roots: folders.map((_, number) => `${url}roots/${number}/`),
    faults,
    /** `{path, range, status, bytes, aborted, headers, at}`, in order of arrival. */
    requests,
    requestsFor: (pattern) => requests.filter(({ path }) => matches(pattern, path)),
  };
}
