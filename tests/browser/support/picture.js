import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** The largest difference between two colours in any of red, green and blue. */
export const distance = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

export class Picture {
  /** `data` is RGBA, row by row from the top. */
  constructor({ width, height, data }) {
    Object.assign(this, { width, height, data });
  }

  static decode = (png) => new Picture(PNG.sync.read(png));
  static read = (file) => Picture.decode(readFileSync(file));

  save(file) {
    writeFileSync(file, PNG.sync.write(this));
  }

  /** `[red, green, blue]`. */
  at(x, y) {
    if (!(x >= 0 && y >= 0 && x < this.width && y < this.height)) throw new RangeError(`${x}, ${y} is off the picture`);
    const offset = (Math.floor(y) * this.width + Math.floor(x)) * 4;
    return [this.data[offset], this.data[offset + 1], this.data[offset + 2]];
  }

  crop(x, y, width, height) {
    const part = new PNG({ width, height });
    PNG.bitblt(this, part, x, y, width, height, 0, 0);
    return new Picture(part);
  }

  /** Calls `visit(colour, x, y)` for every pixel. */
  each(visit) {
    for (let y = 0; y < this.height; y++) for (let x = 0; x < this.width; x++) visit(this.at(x, y), x, y);
  }

  /** How many pixels pass `test(colour, x, y)`. */
  count(test) {
    let count = 0;
    this.each((colour, x, y) => {
      if (test(colour, x, y)) count += 1;
    });
    return count;
  }

  /** The same, from 0 to 1. */
  share(test) {
    return this.count(test) / (this.width * this.height);
  }

  /** The share of pixels that are within `levels` of the other picture's. */
  agreement(other, levels = 0) {
    if (other.width !== this.width || other.height !== this.height) throw new RangeError('the pictures differ in size');
    return this.share((colour, x, y) => distance(colour, other.at(x, y)) <= levels);
  }

  mean() {
    const sum = [0, 0, 0];
    this.each((colour) => {
      for (const channel of sum.keys()) sum[channel] += colour[channel];
    });
    return sum.map((total) => total / (this.width * this.height));
  }

  distinctColours() {
    const colours = new Set();
    this.each(([red, green, blue]) => colours.add((red << 16) | (green << 8) | blue));
    return colours.size;
  }
}
