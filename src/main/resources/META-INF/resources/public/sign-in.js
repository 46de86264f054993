const form = document.getElementById('sign-in');
const trouble = document.getElementById('trouble');

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const token = document.getElementById('token').value.trim();
  try {
    const answer = await fetch('/session', { method: 'POST', headers: { Authorization: `Bearer ${token}` } });
    if (answer.ok) return location.replace(form.dataset.next);
    trouble.textContent =
      answer.status === 401 ? 'That is not this server’s token.' : `The server answered ${answer.status}.`;
  } catch {
    trouble.textContent = /^[ -~]*$/.test(token) ? 'The server does not answer.' : 'A token has only ASCII characters.';
  }
  trouble.hidden = false;
});

// A link that was followed from another site arrives without the strict cookie. A request from this page has it.
if ((await fetch('/sign-in', { redirect: 'manual' })).type === 'opaqueredirect') location.replace(form.dataset.next);
