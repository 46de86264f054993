import { byId, el } from './dom.js';

const CARRIED = 'notices';

function show(lines, tone) {
  byId('messages').replaceChildren(lines.length ? el('p', { class: `notice ${tone}` }, lines.join('\n')) : '');
}

/** Does something that the user asked for, and shows why if it fails. */
export async function attempt(work) {
  show([]);
  try {
    await work();
  } catch (error) {
    show([error.message], 'bad');
    scrollTo({ top: 0 });
  }
}

export const carryToNextPage = (notices) => sessionStorage.setItem(CARRIED, JSON.stringify(notices));

export function showCarried() {
  show(JSON.parse(sessionStorage.getItem(CARRIED) ?? '[]'), '');
  sessionStorage.removeItem(CARRIED);
}
