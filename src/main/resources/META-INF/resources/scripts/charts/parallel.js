import { compare, number, score, setting, trialName } from '../format.js';
import { color } from './echarts.js';
import { Chart, smallText, theme, tip } from './chart.js';

const MAX_LISTED_NUMBERS = 5;
const WIDE_RANGE = 10;
const BRUSH_OPACITY = 0.25;

/** Whether sorted numbers span a wide range, whose middle their median is nearer to on a logarithmic axis. */
function looksLogarithmic(numbers) {
  const [low, median, high] = [numbers[0], numbers[numbers.length >> 1], numbers.at(-1)];
  const offCentre = (scale) => Math.abs((scale(median) - scale(low)) / (scale(high) - scale(low)) - 0.5);
  return low > 0 && high / low >= WIDE_RANGE && offCentre(Math.log) < offCentre(Number);
}

/** An axis that suits a parameter's values, and where on it a value lies. */
function scaleOf(name, values) {
  const numbers = [...new Set(values.filter((value) => value != null))];
  if (numbers.length > MAX_LISTED_NUMBERS && numbers.every((value) => typeof value === 'number')) {
    return { name, type: looksLogarithmic(numbers.sort(compare)) ? 'log' : 'value', place: (value) => value ?? null };
  }
  const data = [...new Set(values.toSorted(compare).map(setting))];
  return { name, type: 'category', data, place: (value) => data.indexOf(setting(value)) };
}

function axisOption({ name, type, data }, dim, width) {
  const halo = { textBorderColor: theme('surface'), textBorderWidth: 3 };
  // The end of a model's name tells more than its owner does.
  const label = (value) => (type === 'category' ? value.replace(/^.*\/(?=.)/, '') : number(value));
  return {
    dim,
    name,
    type,
    data,
    scale: true,
    splitNumber: 4,
    nameGap: 14,
    nameTruncate: { maxWidth: width },
    nameTextStyle: { color: theme('text'), fontSize: 11.5, fontWeight: 500 },
    axisLine: { lineStyle: { color: theme('axis') } },
    axisTick: { show: false },
    axisLabel: {
      ...smallText(),
      ...halo,
      color: theme('text'),
      fontSize: 10.5,
      margin: 5,
      width,
      overflow: 'truncate',
      formatter: label,
    },
    areaSelectStyle: { width: 16, color: theme('accent'), borderColor: theme('accent'), opacity: BRUSH_OPACITY },
  };
}

/** Parallel coordinates. It calls onBrush when the user has dragged along an axis, or cleared that. */
export class Parallel {
  #trials = [];
  #axes = '';
  #brushed = new Set();

  constructor(element, clearButton, onBrush) {
    this.chart = new Chart(element);
    this.clearButton = clearButton;
    this.chart.echarts.on('axisareaselected', ({ parallelAxisId, intervals }) => {
      this.#brushed[intervals.length ? 'add' : 'delete'](parallelAxisId);
      onBrush();
    });
    // ECharts forgets areaSelectStyle when it draws a brush again, and makes it an opaque grey.
    this.chart.echarts.on('finished', () => {
      const brushes = this.chart.echarts
        .getZr()
        .storage.getDisplayList()
        .filter(({ name, style }) => name === 'main' && style.opacity !== BRUSH_OPACITY);
      brushes.forEach((brush) =>
        brush.setStyle({ fill: theme('accent'), stroke: theme('accent'), opacity: BRUSH_OPACITY }),
      );
    });
    clearButton.addEventListener('click', () => {
      [...this.#brushed].forEach((parallelAxisId) =>
        this.chart.echarts.dispatchAction({ type: 'axisAreaSelect', parallelAxisId, intervals: [] }),
      );
    });
  }

  /** Those of the trials that pass through every brushed stretch. */
  within(trials) {
    this.clearButton.hidden = this.#brushed.size === 0;
    if (this.#brushed.size === 0) return trials;
    const active = this.chart.echarts.getModel().getSeries()[0].getRawIndicesByActiveState('active');
    const inside = new Set(active.map((index) => this.#trials[index]));
    return trials.filter((trial) => inside.has(trial));
  }

  draw(board, trials) {
    const scored = board.trials.filter((trial) => trial.score != null);
    const scales = board.parameters.map((name) =>
      scaleOf(
        name,
        scored.map((trial) => trial.parameters[name]),
      ),
    );
    const axes = JSON.stringify([scored.length > 0, scales]);
    if (axes !== this.#axes) {
      // A brush would mean something else on other axes.
      this.#axes = axes;
      this.#brushed.clear();
      this.chart.clear(scored.length ? 'The trials do not differ in any parameter yet.' : 'No trial has a score yet.');
    }
    if (scored.length === 0 || scales.length === 0) return;
    // The best come last, and so lie on top. Colour goes by place, since one ruined trial would make all others look alike.
    scored.sort((a, b) => (board.maximize ? 1 : -1) * (a.score - b.score));
    const standing = new Map(scored.map((trial, index) => [trial, (index + 1) / scored.length]));
    this.#trials = trials.filter((trial) => standing.has(trial)).sort((a, b) => standing.get(a) - standing.get(b));
    const many = this.#trials.length > 100;
    this.chart.draw(() => {
      const colours = [0, 1, 2, 3].map((step) => theme(`scale-${step}`));
      const width = Math.max(40, (this.chart.element.clientWidth - 130) / scales.length - 8);
      return {
        parallel: { left: 56, right: 70, top: 32, bottom: 18 },
        parallelAxis: [...scales, { name: board.metric, type: 'value' }].map((scale, dim) =>
          axisOption(scale, dim, width),
        ),
        tooltip: {
          formatter: ({ dataIndex }) => {
            const trial = this.#trials[dataIndex];
            return tip(trialName(trial), [
              [board.metric, score(trial.score)],
              ...board.parameters.map((name) => [name, setting(trial.parameters[name])]),
            ]);
          },
        },
        series: [
          {
            id: 'trials',
            type: 'parallel',
            smooth: 0.3,
            progressive: 0,
            lineStyle: { width: many ? 1 : 1.8, opacity: many ? 0.35 : 0.8 },
            inactiveOpacity: many ? 0.02 : 0.08,
            activeOpacity: 0.9,
            emphasis: { lineStyle: { width: 3.5, opacity: 1 } },
            data: this.#trials.map((trial) => ({
              run: trial.run,
              lineStyle: { color: color.lerp(standing.get(trial), colours) },
              value: [...scales.map(({ name, place }) => place(trial.parameters[name])), trial.score],
            })),
          },
        ],
      };
    });
  }
}
