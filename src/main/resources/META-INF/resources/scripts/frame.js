// What every page does: the top bar's buttons, and the controls that templates declare with data- attributes.
import { byId, remember } from './dom.js';
import { refreshRegions } from './live.js';
import { attempt, showCarried } from './messages.js';
import { request } from './server.js';

showCarried();

byId('theme').addEventListener('click', () => {
  localStorage.setItem('theme', document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
  dispatchEvent(new Event('themechange'));
});

byId('sign-out').addEventListener('click', () =>
  attempt(async () => {
    await request('/session', { method: 'DELETE' });
    location.assign('/sign-in');
  }),
);

function choose(choices) {
  remember(choices);
  attempt(refreshRegions);
}

document.addEventListener('click', ({ target }) => {
  const { action, confirm: question, page } = target.closest('button')?.dataset ?? {};
  if (page) choose({ page });
  if (action && (!question || confirm(question))) {
    const [method, path] = action.split(' ');
    attempt(async () => {
      await request(`/api/v1/${path}`, { method });
      await refreshRegions();
    });
  }
});

document.addEventListener('change', ({ target }) => {
  if (target.dataset.parameter) choose({ [target.dataset.parameter]: target.value, page: '' });
});
