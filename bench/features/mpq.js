// Writes an MPQ as a client has them: version 1, zlib sectors and a listfile.

import { writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';

const HEADER_BYTES = 32;
const SECTOR_SHIFT = 3;
const SECTOR_BYTES = 512 << SECTOR_SHIFT;
const EXISTS_AND_COMPRESSED = 0x80000200;
const ZLIB = Buffer.of(2);
const EMPTY = 0xffffffff;
const [SLOT, CHECK_A, CHECK_B, KEY, STREAM] = [0, 256, 512, 768, 1024];

const CIPHER = new Uint32Array(1280);
let seed = 0x100001;
const nextHalf = () => {
  seed = (seed * 125 + 3) % 0x2aaaab;
  return seed & 0xffff;
};
for (let nth = 0; nth < CIPHER.length; nth++)
  CIPHER[(nth % 5) * 256 + Math.floor(nth / 5)] = (nextHalf() << 16) | nextHalf();

function hash(name, purpose) {
  let [a, b] = [0x7fed7fed, 0xeeeeeeee];
  for (const byte of Buffer.from(name.toUpperCase())) {
    a = CIPHER[purpose + byte] ^ (a + b);
    b = (byte + a + b + (b << 5) + 3) | 0;
  }
  return a >>> 0;
}

const bytesOf = (words) => Buffer.from(Uint32Array.from(words).buffer);

function encrypted(words, name) {
  let [key, sum] = [hash(name, KEY), 0xeeeeeeee];
  const encrypt = (word) => {
    sum = (sum + CIPHER[STREAM + (key & 0xff)]) | 0;
    const hidden = word ^ (key + sum);
    key = ((~key << 21) + 0x11111111) | (key >>> 11);
    sum = (word + sum + (sum << 5) + 3) | 0;
    return hidden;
  };
  return bytesOf(words.map(encrypt));
}

function packed(bytes) {
  const sectors = [];
  for (let start = 0; start < bytes.length; start += SECTOR_BYTES) {
    const plain = bytes.subarray(start, start + SECTOR_BYTES);
    const deflated = Buffer.concat([ZLIB, deflateSync(plain, { level: 1 })]);
    sectors.push(deflated.length < plain.length ? deflated : plain);
  }
  const starts = [4 * (sectors.length + 1)];
  for (const sector of sectors) starts.push(starts.at(-1) + sector.length);
  return Buffer.concat([bytesOf(starts), ...sectors]);
}

/** `files` maps each name to its bytes. Names with the very same buffer share its place in the archive. */
export function writeMpq(path, files) {
  const named = [...files].map(([name, bytes]) => [name.replaceAll('/', '\\'), bytes]);
  named.push(['(listfile)', Buffer.from(named.map(([name]) => name).join('\r\n'))]);
  const slots = 2 ** Math.ceil(Math.log2(2 * named.length));
  const [hashes, blocks, parts, places] = [new Uint32Array(4 * slots).fill(EMPTY), [], [], new Map()];
  let end = HEADER_BYTES;
  for (const [number, [name, bytes]] of named.entries()) {
    if (!places.has(bytes)) {
      parts.push(packed(bytes));
      places.set(bytes, [end, parts.at(-1).length]);
      end += parts.at(-1).length;
    }
    blocks.push(...places.get(bytes), bytes.length, EXISTS_AND_COMPRESSED);
    let slot = hash(name, SLOT) % slots;
    while (hashes[4 * slot + 3] !== EMPTY) slot = (slot + 1) % slots;
    hashes.set([hash(name, CHECK_A), hash(name, CHECK_B), 0, number], 4 * slot);
  }
  const blocksAt = end + hashes.byteLength;
  const sizes = [HEADER_BYTES, blocksAt + 4 * blocks.length, SECTOR_SHIFT << 16, end, blocksAt, slots, named.length];
  const tables = [encrypted(hashes, '(hash table)'), encrypted(blocks, '(block table)')];
  writeFileSync(path, Buffer.concat([Buffer.from('MPQ\x1a'), bytesOf(sizes), ...parts, ...tables]));
}
