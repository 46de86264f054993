import { score } from '../format.js';
import { axis, margins, theme, tip } from './chart.js';

/** Each of an ensemble's scores as a dot on the bar of its interval. */
export function drawIntervals(chart, { metric, comparison }) {
  const rows = [
    ['Best member', comparison.best_single],
    ['Ensemble', comparison.ensemble],
    ['Cross-fitted', comparison.cross_fitted],
  ];
  chart.draw(() => ({
    grid: margins(),
    xAxis: axis({ name: metric, splitNumber: 6 }),
    yAxis: axis({
      type: 'category',
      inverse: true,
      data: rows.map(([name]) => name),
      axisLabel: { color: theme('text'), fontSize: 12 },
    }),
    tooltip: {
      formatter: ({ seriesIndex }) => {
        const [name, estimate] = rows[seriesIndex];
        return tip(name, [
          [metric, score(estimate.score)],
          ['95% interval', `${score(estimate.low)} to ${score(estimate.high)}`],
        ]);
      },
    },
    series: rows.map(([, estimate], row) => ({
      type: 'line',
      color: theme(row === 0 ? 'series-9' : 'series-0'),
      symbol: 'circle',
      showAllSymbol: true,
      lineStyle: { width: 8, opacity: 0.3, cap: 'round' },
      data: [estimate.low, estimate.score, estimate.high].map((value, part) => ({
        value: [value, row],
        symbolSize: part === 1 ? 14 : 0,
      })),
    })),
  }));
}
