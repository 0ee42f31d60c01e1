// The whole map in small, with the camera and the state of each tile. A click travels there.

import { byId } from '../dom.js';
import { poll } from './watch.js';

/** @import { Overview, Viewer } from '../types.js' */

const ARROW_STEP = 1 / 32;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Viewer} viewer */
export function showOverview(viewer) {
  const frame = byId('overview-map');
  const [image, marks] = [byId('overview-image', HTMLCanvasElement), byId('overview-marks', HTMLCanvasElement)];
  /** @type {number | undefined} */
  let revision;
  let isFetching = false;
  let drawn = '';

  /** @param {ImageData | null} pixels */
  const showImage = (pixels) => {
    Object.assign(image, { width: pixels?.width ?? 1, height: pixels?.height ?? 1 });
    frame.style.setProperty('--aspect', String(image.width / image.height));
    if (pixels) image.getContext('2d')?.putImageData(pixels, 0, 0);
  };

  /** @param {number} wanted */
  const fetchImage = async (wanted) => {
    [revision, isFetching] = [wanted, true];
    const pixels = await viewer.overviewImage();
    isFetching = false;
    // Another map may have opened meanwhile.
    if (revision === wanted) showImage(pixels);
  };

  const update = () => {
    const overview = viewer.overview();
    if (overview.revision !== revision && !isFetching) fetchImage(overview.revision);
    const state = JSON.stringify([overview, marks.clientWidth, marks.clientHeight]);
    if (state !== drawn) drawMarks(marks, overview);
    drawn = state;
  };

  /** @param {[number, number]} point */
  const travel = ([x, y]) => {
    viewer.travel(x, y);
    update();
  };
  frame.onclick = ({ clientX, clientY }) => {
    const { left, top, width, height } = marks.getBoundingClientRect();
    travel([(clientX - left) / width, (clientY - top) / height]);
  };
  frame.onkeydown = (event) => {
    const [step, camera] = [ARROWS[event.key], viewer.overview().camera];
    if (!step) return;
    event.preventDefault();
    travel([camera.x + step[0] * ARROW_STEP, camera.y + step[1] * ARROW_STEP]);
  };

  viewer.addEventListener('map', () => {
    revision = undefined;
    showImage(null);
  });
  showImage(null);
  const section = byId('overview', HTMLDetailsElement);
  poll(viewer, section, () => section.open && update());
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Overview} overview
 */
function drawMarks(canvas, { tiles, camera }) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext('2d');
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);

  const style = getComputedStyle(canvas);
  for (const tile of tiles) {
    const outline = new Path2D();
    outline.rect(tile.x * width + 0.5, tile.y * height + 0.5, tile.width * width - 1, tile.height * height - 1);
    pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${tile.state}`);
    pen.globalAlpha = tile.state === 'active' ? 0.08 : 0.3;
    pen.fill(outline);
    pen.globalAlpha = 0.7;
    pen.stroke(outline);
  }

  pen.globalAlpha = 1;
  pen.translate(camera.x * width, camera.y * height);
  Object.assign(pen, { shadowColor: '#000', shadowBlur: 4, lineWidth: 1.5, fillStyle: '#fff', strokeStyle: '#fff' });
  if (camera.width && camera.height) {
    const [across, down] = [camera.width * width, camera.height * height];
    pen.strokeRect(-across / 2, -down / 2, across, down);
  } else {
    pen.rotate(camera.heading ?? 0);
    pen.fill(new Path2D('M0 -9 6 6 0 3 -6 6Z'));
  }
}
