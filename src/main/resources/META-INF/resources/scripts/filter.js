import { setting, trialName } from './format.js';

const COMPARISONS = {
  '<=': (value, wanted) => typeof value === 'number' && value <= Number(wanted),
  '>=': (value, wanted) => typeof value === 'number' && value >= Number(wanted),
  '!=': (value, wanted) => !equals(value, wanted),
  '<': (value, wanted) => typeof value === 'number' && value < Number(wanted),
  '>': (value, wanted) => typeof value === 'number' && value > Number(wanted),
  '=': equals,
};
const OPERATOR = Object.keys(COMPARISONS).join('|');

/** A number equals what its cell shows, too. */
function equals(value, wanted) {
  if (typeof value === 'number') return [value, Number(setting(value))].includes(Number(wanted));
  return setting(value).toLowerCase() === wanted;
}

/**
 * Reads a filter such as "learning_rate<1e-4 huber". Each term must hold: a comparison with a column, or else text that
 * stands in the trial's name or parameters. Columns are those of the leaderboard.
 */
export function parseFilter(text, columns) {
  const terms = text
    .toLowerCase()
    .replace(new RegExp(`\\s*(${OPERATOR})\\s*`, 'g'), '$1')
    .split(/\s+/)
    .filter(Boolean);
  const tests = terms.map((term) => {
    const [, name, operator, wanted] = term.match(new RegExp(`^(\\w+)(${OPERATOR})(.*)$`)) ?? [];
    const column = columns.find(({ key }) => key === name);
    if (column) return (trial) => wanted === '' || COMPARISONS[operator](column.value(trial), wanted);
    return (trial) =>
      [trialName(trial), ...Object.values(trial.parameters).map(setting)].join(' ').toLowerCase().includes(term);
  });
  return (trial) => tests.every((test) => test(trial));
}
