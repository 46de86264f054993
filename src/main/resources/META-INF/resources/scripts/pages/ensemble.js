import { Chart } from '../charts/chart.js';
import { drawIntervals } from '../charts/intervals.js';
import { byId } from '../dom.js';
import { load } from '../live.js';
import { getJson } from '../server.js';

const chart = new Chart(byId('intervals'));

load(async () => drawIntervals(chart, await getJson(`/api/v1/ensembles/${chart.element.dataset.id}`)));
