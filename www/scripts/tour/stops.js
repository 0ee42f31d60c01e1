// The tour's stops, on the demo worlds. Their Chinese is in chinese/tour.js.

import { t } from '../words.js';

/** @import { Stats } from '../types.js' */
/** @import { Words } from '../words.js' */
/**
 * @typedef {object} Stop
 * @property {string} id As in `?tour=`. People keep links, so it never changes.
 * @property {string} map
 * @property {string} hash The camera and the settings, as in a link.
 * @property {string} title
 * @property {string} text Two sentences.
 * @property {[label: Words, settings: string][]} choices What to compare.
 * @property {(stats: Stats) => Words} [figure]
 * @property {boolean} [placesHero] The hero stands in the middle of the view only on a map that was just opened.
 */

/** @type {Stop['figure']} */
const triangles = ({ triangles }) => t('{count} triangles', { count: triangles.toLocaleString('en') });
/** @type {Stop['figure']} */
const draws = ({ draws }) => t('{count} draws', { count: draws.toLocaleString('en') });

/**
 * @param {string} layer
 * @returns {Stop['choices']}
 */
const onAndOff = (layer) => [
  [t('On'), `layers.${layer}=true`],
  [t('Off'), `layers.${layer}=false`],
];

/** @type {Stop[]} */
export const STOPS = [
  {
    id: 'horizon',
    map: 'island',
    hash: 'eye=-900,-520,85&target=-500,-330,50&fov=55&viewDistance=420',
    title: 'The horizon',
    text: 'Only the ground near you is loaded in full. The pale ridges behind it come from one small file of coarse heights, so the world seems to go on.',
    choices: onAndOff('horizon'),
  },
  {
    id: 'ring-cache',
    map: 'island',
    hash: 'eye=-440,-60,2200&target=-440,-60,0&fov=55&overlays.grid=true&layers.fog=false',
    title: 'The ring cache',
    text: 'The world is cut into tiles, and only the ring around the camera is active: the yellow squares. Move on, and the tiles left behind stay cached, so coming back downloads nothing.',
    choices: [
      ['3×3', 'viewDistance=533'],
      ['5×5', 'viewDistance=1066'],
    ],
    figure: ({ tiles: { active, cached } }) => t('{active} tiles active, {cached} cached', { active, cached }),
  },
  {
    id: 'lod',
    map: 'island',
    hash: 'eye=-860,-500,150&target=-765,-470,42&fov=24&wireframe=true&layers.water=false',
    title: 'Two levels of detail',
    text: 'Near or rugged ground has four triangles to a cell (green), and the rest only two (yellow). Both keep every vertex on a chunk’s border, so no crack opens between them.',
    choices: [
      [t('By distance'), 'lod=auto'],
      [t('All fine'), 'lod=high'],
      [t('All coarse'), 'lod=low'],
    ],
    figure: triangles,
  },
  {
    id: 'treatments',
    map: 'island',
    hash: 'eye=-930,-540,120&target=-700,-330,40&fov=55&wireframe=true&viewDistance=400&layers.water=false',
    title: 'Three treatments',
    text: 'Green chunks get the fine mesh and full shading, and yellow ones the coarse mesh. Red ones lie wholly in fog, so they are filled with its colour and read no texture.',
    choices: [
      [t('Wireframe'), 'wireframe=true'],
      [t('As drawn'), 'wireframe=false'],
    ],
  },
  {
    id: 'holes',
    map: 'island',
    hash: 'eye=-1228,-215,30&target=-1178,-212,18&fov=55',
    title: 'Holes',
    text: 'A heightmap cannot overhang, so the mouth of a mine is a hole cut out of the ground. In the game a model of the tunnel fills it.',
    choices: onAndOff('holes'),
  },
  {
    id: 'blend-maps',
    map: 'island',
    hash: 'eye=-1300,-390,80&target=-1200,-330,0&fov=55&blend=weights',
    title: 'Blend maps',
    text: 'Each square chunk mixes up to four textures by a small map, shown here as grey, red, green and blue. Chunks choose their own four, so the colours jump at their borders while the ground does not.',
    choices: [
      [t('Blend map'), 'blend=weights'],
      [t('As drawn'), 'blend=single-pass'],
    ],
  },
  {
    id: 'passes',
    map: 'island',
    hash: 'eye=-900,1170,75&target=-690,1020,10&fov=55&blend=multi-pass&layers.layer1=false&layers.layer2=false&layers.layer3=false',
    title: 'One pass or many',
    text: 'Old graphics cards drew the ground once for each texture, and this is the first pass alone. Add the others, then let one shader mix all four at once: the same picture, from fewer triangles.',
    choices: [
      [t('First pass'), 'blend=multi-pass&layers.layer1=false&layers.layer2=false&layers.layer3=false'],
      [t('All passes'), 'blend=multi-pass&layers.layer1=true&layers.layer2=true&layers.layer3=true'],
      [t('Single-pass'), 'blend=single-pass&layers.layer1=true&layers.layer2=true&layers.layer3=true'],
    ],
    figure: triangles,
  },
  {
    id: 'specular-mask',
    map: 'island',
    hash: 'eye=290,960,85&target=640,925,55&fov=55',
    title: 'The specular mask',
    text: 'A texture’s alpha says where the sun may glint, so ice shines while this ash and rock stay dull. Turn the mask off, and the volcano looks glazed.',
    choices: onAndOff('specularMask'),
  },
  {
    id: 'water',
    map: 'island',
    hash: 'eye=-1325,-332,16&target=-1265,-318,-2&fov=55&water=live',
    title: 'Water',
    text: 'The game loops 30 pictures over its water, and tints them by the depth. Live water computes waves instead, mirrors the sky and foams at the shore.',
    choices: [
      [t('Live'), 'water=live'],
      [t('30 frames'), 'water=frames'],
    ],
  },
  {
    id: 'mir-layers',
    map: 'town',
    hash: 'center=2860,1880&zoom=0.7&layers.front=false&layers.actors=false',
    title: 'Mir’s three layers',
    text: 'Each cell of a Mir map names up to three images: large ground tiles at the back, small ones in the middle, and objects in front. Here is the floor alone: add the front, which is painted row by row so that near things cover far ones.',
    choices: [
      [t('Back'), 'layers.middle=false&layers.front=false&layers.actors=false'],
      [t('+ middle'), 'layers.middle=true&layers.front=false&layers.actors=false'],
      [t('+ front'), 'layers.middle=true&layers.front=true&layers.actors=true'],
    ],
    figure: draws,
  },
  {
    id: 'ghost',
    map: 'town',
    hash: 'center=2280,1680&zoom=2',
    title: 'The ghost',
    text: 'The hero stands behind this house, which would hide him. So he is drawn once more over everything, at 40% opacity, and shows through.',
    choices: onAndOff('ghost'),
    placesHero: true,
  },
  {
    id: 'additive',
    map: 'town',
    hash: 'center=4344,2120&zoom=1.4&overlays.portals=false',
    title: 'Additive effects',
    text: 'Flames, wings and spells are painted on black and added to the picture, so they can only brighten it. Blend them normally, and the black comes back.',
    choices: [
      [t('Added'), 'blend=auto'],
      [t('Blended normally'), 'blend=normal'],
    ],
    placesHero: true,
  },
  {
    id: 'lights',
    map: 'town',
    hash: 'center=2064,2400&zoom=0.8&hour=19',
    title: 'Lights',
    text: 'After dusk, each lamp and torch paints a pool of light into a dark map. The finished picture is multiplied by that map, in one draw.',
    choices: [
      [t('Noon'), 'hour=12'],
      [t('Evening'), 'hour=19'],
      [t('Night'), 'hour=23'],
    ],
    figure: draws,
    placesHero: true,
  },
];
