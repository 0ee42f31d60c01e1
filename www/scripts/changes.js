// Under `realmview serve`, shows each game file as soon as it is saved.

import { isSuperseded, messageOf } from './messages.js';

/**
 * @param {import('./types.js').Viewer} viewer
 * @param {string} address
 * @param {(text: string) => void} notify
 */
export function followChanges(viewer, address, notify) {
  const socket = new WebSocket(new URL(address, location.href).href.replace(/^http/, 'ws'));
  socket.onmessage = async () => {
    // A reload would overtake a map that the visitor is opening.
    await viewer.settled();
    await viewer.reload().catch((error) => isSuperseded(error) || notify(messageOf(error)));
  };
}
