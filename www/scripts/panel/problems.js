import { button, byId, element, setText } from '../dom.js';
import { messageOf } from '../messages.js';
import { named, t } from '../words.js';
import { watch } from './watch.js';

/** @import { AddressBar } from '../address-bar.js' */
/** @import { Problem, Viewer } from '../types.js' */
/** @import { Words } from '../words.js' */

const SHOWN_AT_A_TIME = 50;

/**
 * @param {() => void} onclick
 * @param {(Node | Words)[]} words
 */
const link = (onclick, ...words) => button(onclick, { className: 'problem-link' }, ...words);

/**
 * @param {Viewer} viewer
 * @param {AddressBar} addressBar
 */
export function showProblems(viewer, addressBar) {
  const [section, list, count, note] = ['problems', 'problem-groups', 'problem-count', 'check-note'].map((id) =>
    byId(id),
  );
  const [check, bar] = [byId('check', HTMLButtonElement), byId('check-progress', HTMLProgressElement)];
  /** What the scan of this map has found. Opening a map, or reloading it, starts another. @type {{found: Problem[]}} */
  let scan = { found: [] };
  let shown = '';

  /** @param {Problem} problem */
  const flyTo = async ({ map, position }) => {
    if (map && map !== viewer.map()?.name) await addressBar.go(map);
    if (!position || map !== viewer.map()?.name) return;
    viewer.goTo(...position);
    viewer.mark(position);
  };

  const update = () => {
    // Loading meets some of what the scan finds, and cannot always say where.
    const scanned = new Set(scan.found.map(({ code, file }) => `${code} ${file}`));
    const problems = [...viewer.problems().filter(({ code, file }) => !scanned.has(`${code} ${file}`)), ...scan.found];
    const hasErrors = problems.some(({ severity }) => severity === 'error');
    section.hidden = problems.length === 0 && !viewer.map();
    check.hidden = !viewer.map();
    count.textContent = String(problems.length);
    count.hidden = problems.length === 0;
    count.className = hasErrors ? 'error' : 'warning';
    // The header shows it too, for when the panel is folded.
    byId('fold').classList.toggle('error', hasErrors);

    // Drawing the same list again would lose the reader's place in it.
    const json = JSON.stringify(problems);
    if (json === shown) return;
    shown = json;
    /** @type {Map<string, Problem[]>} */
    const kinds = new Map();
    for (const problem of problems) {
      const key = `${problem.severity} ${problem.code}`;
      if (!kinds.get(key)?.push(problem)) kinds.set(key, [problem]);
    }
    const groups = [...kinds].sort(([a], [b]) => a.localeCompare(b));
    list.replaceChildren(...groups.map(([, alike]) => describe(alike, flyTo)));
  };

  /** @param {Words} text Empty while no scan has run. */
  const rest = (text) => {
    setText(note, text);
    bar.hidden = true;
    check.ariaDisabled = null;
  };

  check.onclick = async () => {
    if (check.ariaDisabled) return;
    const mine = scan;
    check.ariaDisabled = 'true';
    setText(note, t('Checking…'));
    bar.removeAttribute('value');
    bar.hidden = false;
    const outcome = await viewer
      .check((done, total) => {
        if (mine === scan) bar.value = done / total;
      })
      .then(
        (found) => {
          mine.found = found;
          return found.length === 0 ? t('The whole map is sound.') : t('Checked. Click a problem to go there.');
        },
        (error) => t('The check could not finish: {cause}', { cause: messageOf(error) }),
      );
    if (mine !== scan) return;
    rest(outcome);
    update();
  };

  viewer.addEventListener('map', () => {
    scan = { found: [] };
    rest('');
  });
  watch(viewer, ['map', 'problems'], update);
}

/**
 * @param {Problem[]} alike
 * @param {(problem: Problem) => void} flyTo
 */
function describe(alike, flyTo) {
  const [{ code, severity }] = alike;
  const title = named(`problem ${code} title`, code.replaceAll('-', ' '));
  const fixes = [...new Set(alike.map(({ fix }) => fix))].join(' ');
  const items = element('ul', { tabIndex: 0, ariaLabel: title });

  /** @param {Problem} problem */
  const item = (problem) => {
    const words = [element('code', {}, problem.file), element('span', { lang: 'en' }, problem.message)];
    return element('li', {}, ...(problem.position ? [link(() => flyTo(problem), ...words)] : words));
  };
  /** @param {number} start */
  const showFrom = (start) => {
    const end = start + SHOWN_AT_A_TIME;
    items.append(...alike.slice(start, end).map(item));
    if (alike.length <= end) return;
    const onclick = () => {
      more.remove();
      items.focus();
      showFrom(end);
    };
    const more = element('li', {}, link(onclick, t('Show more ({count})', { count: alike.length - end })));
    items.append(more);
  };
  showFrom(0);

  return element(
    'section',
    { className: 'problem' },
    element(
      'h3',
      {},
      element('span', { className: severity }, t(severity)),
      title,
      alike[1] ? ` × ${alike.length}` : '',
    ),
    // The viewer's messages are in English, so only a translation has to explain them.
    element('p', { className: 'note' }, named(`problem ${code} meaning`, '')),
    items,
    element('p', { className: 'note' }, named(`problem ${code} fix`, fixes)),
  );
}
