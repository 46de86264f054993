// Charts of rows that are [true label's index, predicted label's index, and the probability of each].
import { boxSeries, boxTooltip } from './boxes.js';
import { axis, legend, margins, theme, tip } from './chart.js';

const LABEL_WIDTH = 190;

const labelAxis = (labels, { rotate, ...more }) =>
  axis({
    type: 'category',
    data: labels,
    axisLabel: { interval: 0, hideOverlap: false, width: LABEL_WIDTH, overflow: 'truncate', rotate },
    splitLine: { show: true, interval: 0, lineStyle: { color: theme('line') } },
    ...more,
  });

/** The counts are [true label][predicted label]. Hits and misses have a colour each. */
export function drawConfusion(chart, labels, counts) {
  const cells = counts.flatMap((row, gold) => {
    const total = row.reduce((sum, count) => sum + count);
    return row
      .map((count, predicted) => ({ gold, predicted, count, share: count / total }))
      .filter(({ count }) => count);
  });
  chart.setHeight(190 + labels.length * (labels.length > 12 ? 22 : 36));
  const crowded = () =>
    (chart.element.clientWidth - LABEL_WIDTH) / labels.length < 6 * Math.max(...labels.map(({ length }) => length));
  chart.draw(() => ({
    grid: margins(),
    xAxis: labelAxis(labels, { name: 'predicted', nameGap: 30, rotate: crowded() ? 35 : 0 }),
    yAxis: labelAxis(labels, { name: 'true', inverse: true }),
    tooltip: {
      formatter: ({ data }) =>
        tip(`${data.count} rows`, [
          ['true', labels[data.gold]],
          ['predicted', labels[data.predicted]],
          ['share of the true label', `${(100 * data.share).toFixed(1)}%`],
        ]),
    },
    visualMap: ['series-0', 'series-1'].map((colour, seriesIndex) => ({
      show: false,
      seriesIndex,
      dimension: 2,
      min: 0,
      max: 1,
      inRange: { color: [`${theme(colour)}1a`, `${theme(colour)}b0`] },
    })),
    series: [true, false].map((hit) => ({
      type: 'heatmap',
      progressive: 0,
      label: { show: true, color: theme('text'), fontSize: 11, formatter: ({ data }) => String(data.count) },
      emphasis: { itemStyle: { borderColor: theme('text'), borderWidth: 1 } },
      data: cells
        .filter((cell) => (cell.gold === cell.predicted) === hit)
        .map((cell) => ({ ...cell, value: [cell.predicted, cell.gold, cell.share] })),
    })),
  }));
}

export function drawProbabilities(chart, labels, rows) {
  const own = labels.map(() => []);
  const mistaken = labels.map(() => []);
  for (const [gold, predicted, goldProbability, predictedProbability] of rows) {
    own[gold].push(goldProbability);
    if (predicted !== gold) mistaken[predicted].push(predictedProbability);
  }
  chart.setHeight(70 + 34 * labels.length);
  chart.draw(() => ({
    grid: margins({ top: 28 }),
    legend: legend(),
    xAxis: axis({ min: 0, max: 1, splitNumber: 5 }),
    yAxis: labelAxis(labels, { inverse: true }),
    tooltip: boxTooltip,
    series: [
      boxSeries('Where it is true', 'series-0', own),
      boxSeries('Where it is wrongly predicted', 'series-1', mistaken),
    ],
  }));
}
