/** Rejects with a message that is fit to show. The header tells the server that no other site made the request. */
export async function request(path, options = {}) {
  const answer = await fetch(path, { ...options, headers: { 'X-Sweepyard-Page': 'yes' } }).catch(() => {
    throw new Error(
      'The server does not answer. If `sweepyard run` started it, it ended with that command; `sweepyard serve` keeps it up.',
    );
  });
  if (answer.status === 401) location.reload(); // which leads to the form, and from there back
  if (!answer.ok) {
    const problem = await answer.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server answered ${answer.status}.`);
  }
  return answer;
}

export const getJson = async (path) => (await request(path)).json();
