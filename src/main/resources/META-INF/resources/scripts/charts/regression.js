// Charts of rows that are [label, prediction].
import { number, score } from '../format.js';
import { boxSeries, boxTooltip } from './boxes.js';
import { axis, margins, theme, tip } from './chart.js';

const MAX_BINS = 12;

function rangeOf(rows) {
  const labels = Float64Array.from(rows, ([label]) => label).sort();
  return [labels[0], labels.at(-1)];
}

export function drawScatter(chart, rows) {
  const many = rows.length > 1000;
  chart.draw(() => ({
    grid: margins(),
    xAxis: axis({ name: 'true' }),
    yAxis: axis({ name: 'predicted', nameGap: 34 }),
    tooltip: {
      formatter: ({ value }) =>
        tip('Row', [
          ['true', score(value[0])],
          ['predicted', score(value[1])],
        ]),
    },
    series: [
      {
        type: 'scatter',
        data: rows,
        progressive: 0,
        symbolSize: many ? 4 : 8,
        color: theme('series-0'),
        itemStyle: { opacity: many ? 0.3 : 0.55 },
      },
      {
        type: 'line',
        data: rangeOf(rows).map((end) => [end, end]),
        silent: true,
        showSymbol: false,
        color: theme('muted'),
        lineStyle: { width: 1, type: [4, 4] },
      },
    ],
  }));
}

/** Labels are rounded to the finest round step that leaves few enough boxes. */
export function drawSpread(chart, rows) {
  const [low, high] = rangeOf(rows);
  const decade = 10 ** Math.floor(Math.log10((high - low || 1) / MAX_BINS));
  const step = [1, 2, 5, 10].map((factor) => factor * decade).find((size) => (high - low) / size <= MAX_BINS);
  const bins = [...Map.groupBy(rows, ([label]) => Math.round(label / step))].sort(([a], [b]) => a - b);
  chart.draw(() => ({
    grid: margins(),
    xAxis: axis({
      type: 'category',
      name: `true, to the nearest ${number(step)}`,
      data: bins.map(([bin]) => number(bin * step)),
    }),
    yAxis: axis({ name: 'predicted', nameGap: 34 }),
    tooltip: boxTooltip,
    series: [
      boxSeries(
        'Predictions',
        'series-0',
        bins.map(([, group]) => group.map(([, prediction]) => prediction)),
      ),
    ],
  }));
}
