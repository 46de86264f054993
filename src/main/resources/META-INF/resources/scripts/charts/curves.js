import { number } from '../format.js';
import { getJson } from '../server.js';
import { axis, margins, smallText, theme, tip } from './chart.js';

/** Each stage has its own loss and schedule, so these do not run on from one to the next. */
const BROKEN_BY_STAGES = ['train_loss', 'learning_rate'];
const MAX_DOTS = 24;
const MIN_LABEL_WIDTH = 24;
/** About what the vertical axis and the margins take. */
const MARGIN_WIDTH = 80;

/** A run is {id, name, colour}, the colour being a name in the theme. With no metric named, all come. */
export function fetchCurves(runs, metrics) {
  const query = new URLSearchParams([...runs.map(({ id }) => ['run', id]), ...metrics.map((name) => ['metric', name])]);
  return runs.length ? getJson(`/data/curves?${query}`) : [];
}

/** Lays a run's stages end to end. A point is [epoch of the run, value, step of its stage, objective]. */
function joined(stages, metric) {
  const points = [];
  const starts = [];
  let start = 0;
  for (const stage of stages) {
    starts.push({ epoch: start, objective: stage.objective });
    if (points.length && BROKEN_BY_STAGES.includes(metric)) points.push([start, null]);
    points.push(
      ...(stage.metrics[metric] ?? []).map(([step, epoch, value]) => [start + epoch, value, step, stage.objective]),
    );
    start += stage.epochs;
  }
  return { points, starts, end: start };
}

/** A dashed line where a stage begins. The stages of the run that has most are named, as far as there is room. */
function boundaries(lines, end, pixelsPerEpoch) {
  const { starts: most } = lines.reduce((a, b) => (b.starts.length > a.starts.length ? b : a));
  const named = most.length > 1 ? most.map(({ epoch }) => epoch) : [];
  const starts = lines.flatMap((line) => line.starts);
  return [...new Set([...named, ...starts.map(({ epoch }) => epoch).filter(Boolean)])].map((epoch) => {
    const name = [...new Set(starts.filter((start) => start.epoch === epoch).map(({ objective }) => objective))].join(
      ' / ',
    );
    const width = pixelsPerEpoch * ((named.find((next) => next > epoch) ?? end) - epoch);
    const show = named.includes(epoch) && width > MIN_LABEL_WIDTH;
    return {
      xAxis: epoch,
      lineStyle: { color: epoch ? theme('muted') : 'transparent', type: [4, 4] },
      label: {
        show,
        formatter: () => name,
        position: 'end',
        align: 'left',
        width,
        overflow: 'truncate',
        ...smallText(),
      },
    };
  });
}

export function drawCurves(chart, runs, stages, metric) {
  const lines = runs
    .map((run) => ({
      run,
      ...joined(
        stages.filter((stage) => stage.run === run.id),
        metric,
      ),
    }))
    .filter(({ points }) => points.length);
  if (lines.length === 0) return chart.clear(`No trial shown has logged ${metric} yet.`);
  const end = Math.max(...lines.map((line) => line.end));
  chart.draw(() => ({
    grid: margins({ top: 22 }),
    xAxis: axis({
      name: 'epoch',
      min: 0,
      max: Number(end.toFixed(6)),
      splitLine: { show: false },
      axisLabel: { formatter: (value) => number(value) },
    }),
    yAxis: axis(),
    tooltip: {
      trigger: 'axis',
      axisPointer: { lineStyle: { color: theme('axis'), type: 'solid' } },
      formatter: (found) =>
        tip(
          `Epoch ${number(found[0].value[0])}`,
          found
            .filter(({ value }) => value[1] != null)
            .sort((a, b) => b.value[1] - a.value[1])
            .map(({ seriesName, color, value: [, value, step, objective] }) => [
              `${seriesName}, ${objective} step ${step}`,
              number(value, 4),
              color,
            ]),
        ),
    },
    series: lines.map(({ run, points }, index) => ({
      id: run.id,
      name: run.name,
      type: 'line',
      data: points,
      color: theme(run.colour),
      symbol: 'circle',
      symbolSize: 4,
      showSymbol: points.length <= MAX_DOTS,
      lineStyle: { width: 1.6 },
      emphasis: { focus: 'series' },
      markLine: {
        silent: true,
        symbol: 'none',
        precision: 6,
        data: index === 0 ? boundaries(lines, end, (chart.element.clientWidth - MARGIN_WIDTH) / end) : [],
      },
    })),
  }));
}
