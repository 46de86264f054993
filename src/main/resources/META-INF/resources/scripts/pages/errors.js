import { Chart } from '../charts/chart.js';
import { drawConfusion, drawProbabilities } from '../charts/classification.js';
import { drawScatter, drawSpread } from '../charts/regression.js';
import { byId, remember } from '../dom.js';
import { showLabelScores } from '../label-scores.js';
import { load, refreshRegions } from '../live.js';
import { getJson } from '../server.js';

function showCategories(labels, rows) {
  const counts = labels.map(() => labels.map(() => 0));
  rows.forEach(([gold, predicted]) => counts[gold][predicted]++);
  const confusion = new Chart(byId('confusion'));
  drawConfusion(confusion, labels, counts);
  confusion.echarts.on('click', ({ data }) =>
    load(async () => {
      remember({ gold: labels[data.gold], predicted: labels[data.predicted], page: '' });
      await refreshRegions();
      byId('worst').scrollIntoView();
    }),
  );
  drawProbabilities(new Chart(byId('probabilities')), labels, rows);
  showLabelScores(byId('label-scores'), labels, counts);
}

if (byId('analysis')) {
  load(async () => {
    const { labels, rows } = await getJson(`/data${location.pathname}${location.search}`);
    if (labels.length) return showCategories(labels, rows);
    drawScatter(new Chart(byId('scatter')), rows);
    drawSpread(new Chart(byId('spread')), rows);
  });
}
