import { byId, element } from '../dom.js';
import { watch } from './watch.js';

/** @import { Problem, Viewer } from '../types.js' */

const MOST_SHOWN_OF_A_KIND = 50;

/** @param {Viewer} viewer */
export function showProblems(viewer) {
  const [section, list, count] = [byId('problems'), byId('problem-groups'), byId('problem-count')];
  watch(viewer, ['map', 'problems'], () => {
    const problems = viewer.problems();
    const hasErrors = problems.some(({ severity }) => severity === 'error');
    section.hidden = problems.length === 0;
    count.textContent = String(problems.length);
    count.className = hasErrors ? 'error' : 'warning';
    // The header shows it too, for when the panel is folded.
    byId('fold').classList.toggle('error', hasErrors);

    /** @type {Map<string, Problem[]>} */
    const kinds = new Map();
    for (const problem of problems) {
      const key = `${problem.severity} ${problem.code}`;
      if (!kinds.get(key)?.push(problem)) kinds.set(key, [problem]);
    }
    list.replaceChildren(...[...kinds].sort(([a], [b]) => a.localeCompare(b)).map(([, alike]) => describe(alike)));
  });
}

/** @param {Problem[]} alike */
function describe(alike) {
  const [{ code, severity }] = alike;
  const shown = alike.slice(0, MOST_SHOWN_OF_A_KIND);
  const items = shown.map(({ file, message }) => element('li', {}, element('code', {}, file), message));
  if (alike.length > shown.length) items.push(element('li', {}, `and ${alike.length - shown.length} more`));
  const title = `${code.replaceAll('-', ' ')}${alike.length > 1 ? ` × ${alike.length}` : ''}`;
  return element(
    'section',
    { className: 'problem' },
    element('h3', {}, element('span', { className: severity }, severity), title),
    element('ul', { tabIndex: 0, ariaLabel: title }, ...items),
    ...[...new Set(alike.map(({ fix }) => fix))].map((fix) => element('p', { className: 'note' }, fix)),
  );
}
