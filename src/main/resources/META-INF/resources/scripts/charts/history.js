import { score, trialName } from '../format.js';
import { axis, margins, theme, tip } from './chart.js';

/** Every scored trial at the time when it ended, faint unless it is chosen, under a line of the best so far. */
export function drawHistory(chart, board, chosen) {
  const scored = board.trials
    .filter((trial) => trial.score != null && trial.ended != null)
    .sort((a, b) => a.ended - b.ended);
  if (scored.length === 0) return chart.clear('No trial has a score yet.');
  const leaders = [];
  for (const trial of scored) {
    if (trial.rank != null && trial.rank < (leaders.at(-1)?.rank ?? Infinity)) leaders.push(trial);
  }
  // A stroke of its own for each leader, since a rise of under a pixel would be skipped and slant the line.
  const record = leaders.flatMap(({ ended, score: best }, index) => {
    const next = leaders[index + 1] ?? { ended: scored.at(-1).ended, score: best };
    return [
      [1000 * ended, null],
      [1000 * ended, best],
      [1000 * next.ended, best],
      [1000 * next.ended, next.score],
    ];
  });
  chart.draw(() => ({
    grid: margins({ top: 22 }),
    xAxis: axis({ type: 'time', name: 'ended at', boundaryGap: ['4%', '4%'], splitLine: { show: false } }),
    yAxis: axis(),
    tooltip: {
      formatter: ({ dataIndex }) =>
        tip(trialName(scored[dataIndex]), [
          [board.metric, score(scored[dataIndex].score)],
          [scored[dataIndex].state, new Date(1000 * scored[dataIndex].ended).toLocaleString()],
        ]),
    },
    series: [
      { type: 'line', data: record, showSymbol: false, silent: true, color: theme('scale-3'), lineStyle: { width: 2 } },
      {
        type: 'scatter',
        color: theme('series-0'),
        symbolSize: scored.length > 200 ? 4 : 8,
        data: scored.map((trial) => ({
          value: [1000 * trial.ended, trial.score],
          run: trial.run,
          symbol: trial.rank == null ? 'diamond' : 'circle',
          itemStyle: { opacity: chosen.has(trial) ? 0.8 : 0.15 },
        })),
      },
    ],
  }));
}
