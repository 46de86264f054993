import { compare, duration } from '../format.js';
import { axis, legend, margins, theme, tip } from './chart.js';

const COLOURS = {
  running: 'series-4',
  finished: 'series-2',
  stopped: 'series-5',
  failed: 'series-8',
  diverged: 'series-3',
  lost: 'series-1',
};
const LABEL_WIDTH = 30;

const barsWith =
  (textStyle) =>
  ({ coordSys }, api) => {
    const [start, middle] = api.coord([api.value(1), api.value(0)]);
    const [end] = api.coord([api.value(2), api.value(0)]);
    const x = Math.max(start, coordSys.x);
    const width = Math.max(1.5, Math.min(end, coordSys.x + coordSys.width) - x - 1);
    const height = Math.min(26, 0.7 * api.size([0, 1])[1]);
    const text = width > LABEL_WIDTH && height > 12 ? String(api.value(3)) : '';
    return {
      type: 'rect',
      shape: { x, y: middle - height / 2, width, height, r: 3 },
      style: { fill: api.visual('color') },
      textContent: { style: { text, ...textStyle } },
      textConfig: { position: 'inside' },
    };
  };

/** A lane for each worker, and in it a bar for each attempt, labelled with its trial. */
export function drawTimeline(chart, stints) {
  if (stints.length === 0) return chart.clear('No worker has begun a run yet.');
  const workers = [...new Map(stints.toReversed().map((stint) => [stint.worker, stint])).values()].sort((a, b) =>
    compare(a.host, b.host),
  );
  const lanes = new Map(workers.map(({ worker }, lane) => [worker, lane]));
  const ended = (stint) => stint.ended ?? Math.max(stint.started, Date.now() / 1000);
  chart.setHeight(110 + workers.length * (workers.length > 20 ? 18 : 44));
  chart.draw(() => ({
    grid: margins({ top: 30, bottom: 44 }),
    legend: legend(),
    xAxis: axis({ type: 'time', splitNumber: 8 }),
    yAxis: axis({
      type: 'category',
      inverse: true,
      data: workers.map(({ worker, host, device }) => `${host} · ${device} · ${worker.slice(0, 8)}`),
      axisLabel: { width: 260, overflow: 'truncate' },
    }),
    dataZoom: [
      {
        type: 'slider',
        filterMode: 'weakFilter',
        height: 14,
        bottom: 16,
        showDataShadow: false,
        showDetail: false,
        brushSelect: false,
        borderColor: theme('line'),
        fillerColor: `${theme('accent')}22`,
        handleStyle: { color: theme('surface'), borderColor: theme('accent') },
      },
    ],
    tooltip: {
      formatter: ({ data: { stint } }) =>
        tip(`Trial ${stint.trial}, run ${stint.run}`, [
          ['sweep', stint.sweep],
          ['began', new Date(1000 * stint.started).toLocaleString()],
          [stint.outcome, duration(ended(stint) - stint.started)],
        ]),
    },
    series: [...Map.groupBy(stints, (stint) => stint.outcome)].map(([outcome, group]) => ({
      id: outcome,
      name: outcome,
      type: 'custom',
      color: theme(COLOURS[outcome] ?? 'series-9'),
      renderItem: barsWith({ fill: theme('surface'), fontSize: 11, fontWeight: 600, fontFamily: theme('font') }),
      encode: { x: [1, 2], y: 0 },
      data: group.map((stint) => ({
        stint,
        run: stint.run,
        value: [lanes.get(stint.worker), 1000 * stint.started, 1000 * ended(stint), stint.trial],
      })),
    })),
  }));
}
