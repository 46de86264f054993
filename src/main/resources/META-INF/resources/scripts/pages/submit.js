import { byId } from '../dom.js';
import { attempt, carryToNextPage } from '../messages.js';
import { request } from '../server.js';

const chosenFile = () => byId('sweep-file').files[0];

byId('sweep-file')?.addEventListener('change', () =>
  attempt(async () => {
    if (!chosenFile()) return;
    const bytes = await chosenFile().arrayBuffer();
    try {
      byId('source').value = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`${chosenFile().name} is not UTF-8 text. Save it as UTF-8 and open it again.`);
    }
  }),
);

byId('submission')?.addEventListener('submit', async (event) => {
  event.preventDefault();
  const body = new FormData();
  body.append('sweep', new Blob([byId('source').value]), chosenFile()?.name ?? 'sweep.yaml');
  for (const [role, file] of new FormData(event.target)) {
    if (file.name) body.append(role, file);
  }
  Object.assign(byId('send'), { disabled: true, textContent: 'Checking the data and the models…' });
  await attempt(async () => {
    const { id, notices } = await (await request('/api/v1/sweeps', { method: 'POST', body })).json();
    carryToNextPage(notices);
    location.assign(`/sweeps/${id}`);
  });
  Object.assign(byId('send'), { disabled: false, textContent: 'Submit' });
});
