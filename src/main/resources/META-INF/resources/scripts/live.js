import { byId, keepingPlace } from './dom.js';
import { request } from './server.js';

const PAUSE_MS = 3000;
/** Requests take cores from training, so a page that is slow to make asks less often. */
const PAUSE_PER_BUSY_MS = 5;

let latest = 0;
/** Whether the page has changed since its script last asked for data. */
let stale = false;

/** Has the server render this page again, and replaces each data-live region that has changed. */
export async function refreshRegions() {
  const turn = ++latest;
  const page = new DOMParser().parseFromString(await (await request(location.href)).text(), 'text/html');
  if (turn !== latest) return;
  const changed = [...page.querySelectorAll('[data-live]')].filter(
    (fresh) => byId(fresh.id)?.isEqualNode(fresh) === false,
  );
  changed.forEach((fresh) => keepingPlace(byId(fresh.id), () => byId(fresh.id).replaceWith(fresh)));
  stale ||= changed.length > 0;
}

/** Does the work, and keeps a banner up for as long as it fails. Tells whether it went well. */
export async function load(work) {
  const trouble = byId('trouble');
  try {
    await work();
    trouble.hidden = true;
  } catch (error) {
    trouble.textContent = error.message;
    trouble.hidden = false;
  }
  return trouble.hidden;
}

/** Calls update now, and again whenever the page has changed on the server. A hidden tab asks for nothing. */
export async function keepLive(update = () => {}, { always = false } = {}) {
  let began = performance.now();
  stale = !(await load(update));
  while (true) {
    const pause = Math.max(PAUSE_MS, Math.min(60_000, PAUSE_PER_BUSY_MS * (performance.now() - began)));
    await new Promise((resume) => setTimeout(resume, pause));
    began = performance.now();
    if (document.hidden) continue;
    await load(async () => {
      await refreshRegions();
      if (stale || always) await update();
      stale = false;
    });
  }
}
