import axe from 'axe-core';

/** What axe finds wrong with the tab's page. */
export async function violations({ evaluate }) {
  await evaluate(axe.source);
  const { violations } = await evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
