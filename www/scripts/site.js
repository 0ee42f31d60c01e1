// Where the page's data comes from.

import { t } from './words.js';

/** @typedef {ReturnType<typeof readSite>} Site */

/** @param {string} name */
const meta = (name) => document.querySelector(`meta[name=realmview-${name}]`)?.getAttribute('content') ?? '';

/** @param {string} address */
const resolve = (address) => (URL.canParse(address, location.href) ? new URL(address, location.href) : undefined);

/** @param {string} address */
const isOnTheWeb = (address) => /^https?:$/.test(resolve(address)?.protocol ?? '');

/** @param {(words: import('./words.js').Words) => void} notify */
export function readSite(notify) {
  const named = new URLSearchParams(location.search).getAll('data').filter(Boolean);
  const [linked, bad] = [named.filter(isOnTheWeb), named.find((address) => !isOnTheWeb(address))];
  if (bad) notify(t('This link’s data is left out: “{bad}” is no http or https address.', { bad }));
  // `realmview publish --data-url` leaves this tag in the page, and `realmview serve` the other.
  const root = new URL(meta('data').replace(/([^/])$/, '$1/') || 'data/', location.href).href;
  const changes = meta('changes');
  return {
    root,
    data: linked.length > 0 ? linked : [root],
    changes,
    /** Whether the maps are the site's, and not ones that the visitor asked for. */
    isShowcase: !changes && linked.length === 0,
    /**
     * A link can name anyone's data, which should not pass for this site's own.
     * @param {string[]} addresses
     */
    tellForeign(addresses) {
      const urls = addresses.filter(isOnTheWeb).flatMap((address) => resolve(address) ?? []);
      // Others can have buckets on the store that holds this site's data.
      const foreign = urls.filter(({ origin, href }) => origin !== location.origin && href !== root);
      const hosts = new Set(foreign.map(({ host }) => host));
      return hosts.size > 0 ? t('Data from {hosts}', { hosts: [...hosts].join(', ') }) : '';
    },
  };
}
