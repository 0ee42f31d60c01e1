// Figures as rows of a table.

const WIDTHS = [52, 26, 26];

/** @param {number[]} values */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {number} value */
const rounded = (value) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {number[]} values */
export function summary(values) {
  if (values.length === 0) return '';
  const [least, most] = [Math.min(...values), Math.max(...values)].map(rounded);
  return rounded(median(values)) + (least === most ? '' : ` (${least} to ${most})`);
}

/** @param {string[]} cells */
export const printRow = (...cells) => console.log(cells.map((cell, nth) => cell.padEnd(WIDTHS[nth] ?? 0)).join(' '));

/** @param {Record<string, {ours: number[], baseline: number[]}>} figures */
export function printFigures(figures) {
  for (const [name, { ours, baseline }] of Object.entries(figures)) {
    const ratio = median(baseline) / median(ours);
    printRow(`  ${name}`, summary(ours), summary(baseline), Number.isFinite(ratio) ? `${rounded(ratio)}×` : '');
  }
}
