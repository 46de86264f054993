import { byId, dot, el, emptyState, keepingPlace, recall, remember } from './dom.js';
import { parseFilter } from './filter.js';
import { NOTHING, compare, duration, score, setting, trialName } from './format.js';

const PAGE_SIZE = 10;

/** A column sorts and filters by its value, and shows its cell. */
function columnsOf(board, colourOf) {
  const metrics = new Set(board.trials.flatMap((trial) => Object.keys(trial.metrics)));
  const others = [...metrics].filter((name) => name.startsWith('val_') && name !== board.metric).sort();
  const seconds = (trial) => (trial.started == null ? null : (trial.ended ?? Date.now() / 1000) - trial.started);
  return [
    { key: 'rank', style: 'slim number', value: (trial) => trial.rank, cell: (trial) => trial.rank ?? NOTHING },
    {
      key: 'trial',
      value: (trial) => trial.id,
      cell: (trial) => [
        dot(colourOf(trial)),
        el('a', { id: `trial-${trial.id}`, href: `/runs/${trial.run}` }, trialName(trial)),
      ],
    },
    {
      key: 'state',
      value: (trial) => trial.state,
      cell: (trial) => el('span', { class: `state ${trial.state}`, title: trial.reason }, trial.state),
    },
    {
      key: board.metric,
      style: 'number',
      value: (trial) => trial.score,
      cell: (trial) => [
        el('span', { class: trial.rank ? 'strong' : 'muted' }, score(trial.score)),
        trial.score_sd != null && el('span', { class: 'muted' }, ` ± ${score(trial.score_sd)}`),
      ],
    },
    ...board.parameters.map((key) => ({
      key,
      value: (trial) => trial.parameters[key],
      cell: (trial) => setting(trial.parameters[key]),
    })),
    ...others.map((key) => ({
      key,
      style: 'number',
      value: (trial) => trial.metrics[key],
      cell: (trial) => score(trial.metrics[key]),
    })),
    { key: 'time', style: 'number', value: seconds, cell: (trial) => duration(seconds(trial)) },
  ];
}

/** The table of trials, with its filter, order and page. It calls onChange when the user changes one of them. */
export class Leaderboard {
  #order = recall('sort') || 'rank';
  #page = 0;
  #ticked = [];
  #columns = [];

  constructor({ onChange, onPoint, colourOf }) {
    Object.assign(this, { onChange, onPoint, colourOf });
    for (const name of ['filter', 'states']) {
      byId(name).value = recall(name);
      byId(name).addEventListener('input', () => this.#choose({ [name]: byId(name).value }));
    }
    byId('compare').addEventListener('click', () =>
      location.assign(`/compare?a=${this.#ticked[0]}&b=${this.#ticked[1]}`),
    );
  }

  /** The board's trials that pass the filter, in the chosen order. Those without a value always come last. */
  matching(board) {
    this.#columns = columnsOf(board, this.colourOf);
    const passes = parseFilter(byId('filter').value, this.#columns);
    const { value } = this.#columns.find(({ key }) => this.#direction(key)) ?? this.#columns[0];
    const sign = this.#order.startsWith('-') ? -1 : 1;
    return board.trials
      .filter((trial) => passes(trial) && ['', trial.state].includes(byId('states').value))
      .sort((a, b) => (value(a) == null) - (value(b) == null) || sign * compare(value(a), value(b)));
  }

  pageOf(trials) {
    this.#page = Math.max(0, Math.min(this.#page, Math.ceil(trials.length / PAGE_SIZE) - 1));
    return trials.slice(this.#page * PAGE_SIZE, (this.#page + 1) * PAGE_SIZE);
  }

  show(trials, total) {
    byId('shown').textContent = trials.length === total ? total : `${trials.length} of ${total}`;
    const nothing = total
      ? 'No trial matches. A filter has words, and comparisons of a column such as rank<=5.'
      : 'There is no trial yet. One is made whenever a worker is free.';
    const content = trials.length
      ? [this.#table(this.pageOf(trials)), ...this.#pager(trials.length)]
      : [emptyState(nothing)];
    keepingPlace(byId('leaderboard'), () => byId('leaderboard').replaceChildren(...content));
  }

  #choose(choices) {
    remember(choices);
    this.#page = 0;
    this.onChange();
  }

  #direction(key) {
    return { [key]: 'ascending', [`-${key}`]: 'descending' }[this.#order];
  }

  #table(trials) {
    const sortBy = (key) => {
      this.#order = this.#order === key ? `-${key}` : key;
      this.#choose({ sort: this.#order });
    };
    const head = this.#columns.map(({ key, style }) =>
      el(
        'th',
        { class: style, 'aria-sort': this.#direction(key) },
        el('button', { id: `sort-${key}`, onclick: () => sortBy(key) }, key),
      ),
    );
    const rows = trials.map((trial) =>
      el(
        'tr',
        { onmouseenter: () => this.onPoint(trial), onmouseleave: () => this.onPoint(null) },
        el('td', { class: 'slim' }, this.#tickBox(trial)),
        this.#columns.map(({ style, cell }) => el('td', { class: style }, cell(trial))),
      ),
    );
    return el(
      'div',
      { class: 'scroll' },
      el('table', {}, el('thead', {}, el('tr', {}, el('td'), head)), el('tbody', {}, rows)),
    );
  }

  /** A third tick takes the place of the oldest. */
  #tickBox(trial) {
    const onchange = ({ target }) => {
      this.#ticked = [...this.#ticked.filter((run) => run !== trial.run), ...(target.checked ? [trial.run] : [])].slice(
        -2,
      );
      byId('compare').disabled = this.#ticked.length < 2;
      this.onChange();
    };
    const checked = this.#ticked.includes(trial.run);
    return el('input', {
      id: `tick-${trial.id}`,
      type: 'checkbox',
      'aria-label': `Compare ${trialName(trial)}`,
      checked,
      onchange,
    });
  }

  #pager(count) {
    if (count <= PAGE_SIZE) return [];
    const end = Math.min(count, (this.#page + 1) * PAGE_SIZE);
    const turn = (by) => () => {
      this.#page += by;
      this.onChange();
    };
    return [
      el(
        'nav',
        { class: 'pager', 'aria-label': 'Pages' },
        el('span', {}, `${this.#page * PAGE_SIZE + 1}–${end} of ${count}`),
        el('button', { id: 'previous', disabled: this.#page === 0, onclick: turn(-1) }, 'Previous'),
        el('button', { id: 'next', disabled: end === count, onclick: turn(1) }, 'Next'),
      ),
    ];
  }
}
