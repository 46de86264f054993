import { el, emptyState } from './dom.js';
import { NOTHING, setting } from './format.js';

function row({ parameter, importance, correlation, best_value: best }) {
  const direction = correlation < 0 ? 'falling' : 'rising';
  return el(
    'tr',
    {},
    el(
      'th',
      { scope: 'row' },
      parameter,
      best != null && el('small', { title: setting(best) }, `best: ${setting(best)}`),
    ),
    el('td', { class: 'bar' }, el('progress', { value: importance, 'aria-hidden': 'true' })),
    el('td', { class: 'slim number' }, `${Math.round(100 * importance)}%`),
    el(
      'td',
      { class: 'bar' },
      el('progress', { class: direction, value: Math.abs(correlation ?? 0), 'aria-hidden': 'true' }),
    ),
    el(
      'td',
      { class: 'slim number' },
      correlation == null ? NOTHING : `${correlation < 0 ? '' : '+'}${correlation.toFixed(2)}`,
    ),
  );
}

export function showImportance(container, { influences, metric }) {
  container.replaceChildren(
    influences.length === 0
      ? emptyState('This needs four trials that have a score and differ in a parameter.')
      : el(
          'table',
          {},
          el(
            'thead',
            {},
            el(
              'tr',
              {},
              el('th', {}, 'Parameter'),
              el(
                'th',
                { colspan: 2, title: 'Its share of what a random forest explains of the ranking' },
                'Importance',
              ),
              el('th', { colspan: 2, title: `Spearman's correlation with ${metric}` }, 'Correlation'),
            ),
          ),
          el('tbody', {}, influences.map(row)),
        ),
  );
}
