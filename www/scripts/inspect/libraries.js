// The library browser.

import { button, byId, element, setText } from '../dom.js';
import { messageOf } from '../messages.js';
import { t } from '../words.js';
import { canvasOf, describeImage, thumbnail } from './pixels.js';

/** @import { CellLayer, LibraryImage, Viewer } from '../types.js' */

const IMAGES_A_PAGE = 48;
const THUMBNAIL_SIDE = 192;

const dialog = byId('library', HTMLDialogElement);
const chooser = byId('library-file', HTMLSelectElement);
const start = byId('library-start', HTMLInputElement);
const withEmpty = byId('library-empty', HTMLInputElement);
const [earlier, later] = [byId('library-earlier'), byId('library-later')];
const [grid, note, detail] = [byId('library-images'), byId('library-note'), byId('library-detail')];
const byNumber = new Intl.Collator('en', { numeric: true }).compare;
/** Counts the pages and the single images asked for, so that a slow answer cannot replace a later one. */
const asked = { pages: 0, images: 0 };

/**
 * @param {Viewer} viewer
 * @param {CellLayer} [layer] The image to open on.
 */
export async function browse(viewer, layer) {
  const showFromStart = () => showPage(viewer, { from: Math.min(Math.max(0, Math.floor(Number(start.value))), 1e9) });
  chooser.onchange = () => showPage(viewer, { from: 0 });
  start.onchange = showFromStart;
  withEmpty.onchange = showFromStart;
  byId('library-close').onclick = () => dialog.close();
  dialog.showModal();
  setText(note, t('Looking for libraries…'));
  try {
    const [files, last] = [await viewer.libraries(), chooser.value];
    chooser.replaceChildren(...files.sort(byNumber).map((file) => element('option', { value: file }, file)));
    chooser.selectedIndex = Math.max(0, files.indexOf(layer?.file ?? last));
    if (files.length === 0)
      throw new Error(String(t('This data has no library: no .Lib, .wil, .wzl, .wtl or .miz file.')));
  } catch (error) {
    grid.replaceChildren();
    setText(note, messageOf(error));
    return;
  }
  await showPage(viewer, { from: layer?.image ?? 0 });
  if (layer?.found) await showImage(viewer, layer.image);
}

/**
 * @param {Viewer} viewer
 * @param {{from: number} | {before: number}} where
 */
async function showPage(viewer, where) {
  const turn = ++asked.pages;
  const request = { library: chooser.value, count: IMAGES_A_PAGE, side: THUMBNAIL_SIDE, withEmpty: withEmpty.checked };
  grid.ariaBusy = 'true';
  const page = await viewer.libraryImages({ ...request, ...where }).catch(messageOf);
  if (turn !== asked.pages) return;
  asked.images += 1;
  grid.ariaBusy = 'false';
  detail.hidden = true;

  const hasFailed = typeof page === 'string';
  const images = hasFailed ? [] : page.images;
  const [first, last] = [images[0]?.index, images.at(-1)?.index];
  grid.replaceChildren(...images.map((image) => tile(viewer, image)));
  grid.scrollTop = 0;
  if (hasFailed) setText(note, page);
  else if (first === undefined)
    setText(note, t('No images from here on. The library has {slots} slots.', { slots: page.slots }));
  else
    setText(note, t('Images {first} to {last}, of {slots} slots', { first, last: last ?? first, slots: page.slots }));
  const from = first ?? ('from' in where ? where.from : 0);
  start.value = String(from);
  offer(earlier, !hasFailed && page.hasEarlier, () => showPage(viewer, { before: from }));
  offer(later, !hasFailed && page.hasLater, () => showPage(viewer, { from: (last ?? from) + 1 }));
}

/**
 * A disabled button would lose the focus.
 * @param {HTMLElement} control
 * @param {boolean} isPossible
 * @param {() => void} action
 */
function offer(control, isPossible, action) {
  control.ariaDisabled = isPossible ? null : 'true';
  control.onclick = isPossible ? action : null;
}

/**
 * @param {Viewer} viewer
 * @param {LibraryImage} image
 */
function tile(viewer, image) {
  const { index, picture, error } = image;
  const properties = { value: String(index), title: describeImage(image) };
  const state = element('small', { className: error ? 'fault' : '' }, error ? t('broken') : t('empty'));
  return button(() => showImage(viewer, index), properties, thumbnail(picture, state), String(index));
}

/**
 * @param {Viewer} viewer
 * @param {number} index
 */
async function showImage(viewer, index) {
  const turn = ++asked.images;
  for (const choice of grid.querySelectorAll('button')) choice.ariaCurrent = String(choice.value === String(index));
  const request = { library: chooser.value, from: index, count: 1, withEmpty: true };
  const image = await viewer
    .libraryImages(request)
    .then(({ images }) => images[0] ?? String(t('it is gone')), messageOf);
  if (turn !== asked.images) return;
  const [text, picture] = typeof image === 'string' ? [image, null] : [describeImage(image), image.picture];
  byId('library-picture').replaceChildren(picture ? canvasOf(picture, t('Image {index}', { index })) : '');
  setText(byId('library-caption'), t('Image {index}: {text}', { index, text }));
  detail.hidden = false;
}
