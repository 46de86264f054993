import { Chart } from './charts/chart.js';
import { drawCurves, fetchCurves } from './charts/curves.js';
import { el, emptyState } from './dom.js';

/** Returns a function that brings up to date a card for each metric that the runs have logged, the sweep's first. */
export function curveCards(container, runs, sweepMetric) {
  const charts = new Map();
  const place = (name) => ({ [sweepMetric]: 0, train_loss: 1, learning_rate: 3 })[name] ?? 2;
  return async () => {
    const stages = await fetchCurves(runs, []);
    const names = [...new Set(stages.flatMap((stage) => Object.keys(stage.metrics)))].sort(
      (a, b) => place(a) - place(b),
    );
    if (names.length === 0) {
      container.replaceChildren(
        el('section', { class: 'card whole' }, emptyState('Curves appear after a run’s third step.')),
      );
    } else if (charts.size === 0) {
      container.replaceChildren();
    }
    names.forEach((name, index) => {
      if (!charts.has(name)) {
        const canvas = el('div', { id: `curve-${name}`, class: 'chart', 'aria-label': `${name} by epoch` });
        container.insertBefore(
          el('section', { class: 'card' }, el('header', {}, el('h2', {}, name)), canvas),
          container.children[index],
        );
        charts.set(name, new Chart(canvas));
      }
      drawCurves(charts.get(name), runs, stages, name);
    });
  };
}
