import { el } from './dom.js';
import { NOTHING } from './format.js';

const percent = (part, whole) => (whole ? ((100 * part) / whole).toFixed(1) : NOTHING);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The counts are [true label][predicted label]. */
export function showLabelScores(body, labels, counts) {
  body.replaceChildren(
    ...labels.map((label, index) => {
      const [correct, gold, predicted] = [
        counts[index][index],
        sum(counts[index]),
        sum(counts.map((row) => row[index])),
      ];
      return el(
        'tr',
        {},
        el('td', { class: 'text' }, label),
        [gold, percent(correct, predicted), percent(correct, gold)].map((value) =>
          el('td', { class: 'number' }, value),
        ),
        el('td', { class: 'slim number strong' }, percent(2 * correct, gold + predicted)),
        el(
          'td',
          { class: 'bar' },
          el('progress', { value: 2 * correct, max: gold + predicted, 'aria-hidden': 'true' }),
        ),
      );
    }),
  );
}
