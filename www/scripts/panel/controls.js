// A control for each setting, made from what the viewer says of it.

import { button, byId, element } from '../dom.js';
import { showError } from '../messages.js';
import { defaults, flatten, nest } from '../settings.js';
import { t } from '../words.js';
import { watch } from './watch.js';

/** @import { Value } from '../settings.js' */
/** @import { Control, Viewer } from '../types.js' */
/** @typedef {{row: HTMLElement, show: (value: Value) => void}} Widget */

/** @param {Viewer} viewer */
export function showControls(viewer) {
  /** @type {Map<string, Widget>} */
  let widgets = new Map();
  let described = '';

  /** @param {[string, Value][]} entries */
  const set = (entries) => {
    try {
      viewer.set(nest(entries));
    } catch (error) {
      showError(error);
    }
    update();
  };

  /** @param {Control[]} controls */
  const build = (controls) => {
    widgets = new Map(
      controls.map((control) => [control.name, widgetFor(control, (value) => set([[control.name, value]]))]),
    );
    const groups = [...new Set(controls.map(({ group }) => group))].map((title, place) => {
      const rows = controls.filter(({ group }) => group === title).flatMap(({ name }) => widgets.get(name)?.row ?? []);
      return element(
        'details',
        { open: place === 0 },
        element('summary', {}, t(title)),
        element('div', { className: 'rows' }, ...rows),
      );
    });
    groups[0]?.append(button(() => set(defaults(viewer)), { className: 'quiet' }, t('Reset all settings')));
    byId('controls').replaceChildren(...groups);
  };

  const update = () => {
    const controls = viewer.map() ? viewer.controls() : [];
    const description = JSON.stringify(controls);
    if (description !== described) build(controls);
    described = description;
    for (const [name, value] of flatten(viewer.settings())) widgets.get(name)?.show(value);
  };
  watch(viewer, ['map', 'settings'], update);
}

/**
 * @param {Control} control
 * @param {(value: Value) => void} set
 * @returns {Widget}
 */
function widgetFor(control, set) {
  const [name, label] = [control.name, t(control.label)];
  const id = `setting-${name}`;
  /** @param {HTMLElement[]} parts */
  const row = (...parts) =>
    element('div', { className: `row ${control.type}` }, element('label', { htmlFor: id }, label), ...parts);

  switch (control.type) {
    case 'toggle': {
      const box = element('input', { id, name, type: 'checkbox', onchange: () => set(box.checked) });
      return { row: row(box), show: (value) => Object.assign(box, { checked: value === true }) };
    }
    case 'choice': {
      const options = control.options.map((option) => element('option', { value: option }, t(option)));
      const select = element('select', { id, name, onchange: () => set(select.value) }, ...options);
      return { row: row(select), show: (value) => Object.assign(select, { value }) };
    }
    case 'number': {
      const field = element('input', {
        id,
        name,
        type: 'number',
        step: 'any',
        placeholder: control.nullable ? t('auto') : '',
      });
      field.onchange = () => set(field.value === '' ? null : field.valueAsNumber);
      return { row: row(field), show: (value) => Object.assign(field, { value: value ?? '' }) };
    }
    case 'range': {
      const [min, max, step] = [control.min, control.max, control.step].map(String);
      const slider = element('input', {
        id,
        name,
        type: 'range',
        min,
        max,
        step,
        oninput: () => set(slider.valueAsNumber),
      });
      slider.value = min;
      const reading = element('span', { className: 'reading' });
      const toggleAuto = () => set(auto.ariaPressed === 'true' ? slider.valueAsNumber : null);
      const auto = button(toggleAuto, { className: 'quiet', ariaLabel: t('Auto: {label}', { label }) }, t('auto'));
      auto.hidden = !control.nullable;
      /** @param {Value} value */
      const show = (value) => {
        auto.ariaPressed = String(value === null);
        reading.textContent = typeof value === 'number' ? String(Number(value.toFixed(2))) : '';
        if (typeof value === 'number') slider.valueAsNumber = value;
      };
      return { row: row(reading, auto, slider), show };
    }
  }
}
