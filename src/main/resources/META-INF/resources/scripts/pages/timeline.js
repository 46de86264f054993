import { Chart } from '../charts/chart.js';
import { drawTimeline } from '../charts/timeline.js';
import { byId } from '../dom.js';
import { keepLive } from '../live.js';
import { getJson } from '../server.js';

const chart = new Chart(byId('timeline'));
const { sweep } = chart.element.dataset;

keepLive(async () => drawTimeline(chart, await getJson(`/data/timeline${sweep ? `?sweep=${sweep}` : ''}`)), {
  always: true,
});
