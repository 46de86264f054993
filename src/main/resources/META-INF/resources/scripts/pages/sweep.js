// The filter narrows the parallel coordinates, their brushes narrow the leaderboard, and its page chooses the curves.
import { Chart } from '../charts/chart.js';
import { drawCurves, fetchCurves } from '../charts/curves.js';
import { drawHistory } from '../charts/history.js';
import { Parallel } from '../charts/parallel.js';
import { byId, el, recall, remember } from '../dom.js';
import { trialName } from '../format.js';
import { showImportance } from '../importance.js';
import { Leaderboard } from '../leaderboard.js';
import { keepLive, load } from '../live.js';
import { getJson } from '../server.js';

/** As many as the theme has. Those that the leaderboard's page leaves go to running trials. */
const COLOURS = Array.from({ length: 14 }, (_, index) => `series-${index}`);

const [curves, loss, history] = ['curves', 'loss', 'history'].map((id) => new Chart(byId(id)));
const parallel = new Parallel(byId('parallel'), byId('unbrush'), () => load(showChosen));
const leaderboard = new Leaderboard({
  onChange: () => board && load(showMatching),
  onPoint: (trial) =>
    [curves, loss].forEach(({ echarts }) => {
      echarts.dispatchAction({ type: 'downplay' });
      if (trial) echarts.dispatchAction({ type: 'highlight', seriesId: trial.run });
    }),
  colourOf: (trial) => `var(--${runs.find((run) => run.id === trial.run)?.colour})`,
});

let board = null;
let matching = [];
/** Those that have curves. */
let runs = [];
let curvesQuery = '';

/** A trial keeps its colour for as long as it stays in view. */
function coloured(trials) {
  const kept = new Map(
    runs.filter((run) => trials.some((trial) => trial.run === run.id)).map((run) => [run.id, run.colour]),
  );
  const free = COLOURS.filter((colour) => ![...kept.values()].includes(colour));
  return trials.map((trial) => ({
    id: trial.run,
    name: trialName(trial),
    colour: kept.get(trial.run) ?? free.shift(),
  }));
}

async function showCurves() {
  const [shown, metric] = [runs, byId('metric').value];
  const query = JSON.stringify([shown, metric]);
  if (query === curvesQuery) return;
  curvesQuery = query;
  const stages = await fetchCurves(shown, [metric, 'train_loss']);
  if (query !== curvesQuery) return;
  drawCurves(curves, shown, stages, metric);
  drawCurves(loss, shown, stages, 'train_loss');
}

function showChosen() {
  const chosen = parallel.within(matching);
  const running = chosen.filter((trial) => trial.state === 'running');
  runs = coloured([...new Set([...leaderboard.pageOf(chosen), ...running])].slice(0, COLOURS.length));
  leaderboard.show(chosen, board.trials.length);
  drawHistory(history, board, new Set(chosen));
  return showCurves();
}

function showMatching() {
  matching = leaderboard.matching(board);
  parallel.draw(board, matching);
  return showChosen();
}

function offerMetrics() {
  const logged = board.trials.flatMap((trial) => Object.keys(trial.metrics)).filter((name) => name.startsWith('val_'));
  const names = [...new Set([board.metric, ...logged, 'learning_rate'])];
  if (names.length === byId('metric').length) return;
  byId('metric').replaceChildren(...names.map((name) => el('option', { selected: name === recall('metric') }, name)));
}

byId('metric').addEventListener('change', () => {
  remember({ metric: byId('metric').value });
  load(showCurves);
});

keepLive(async () => {
  board = await getJson(`/data/sweeps/${byId('progress').dataset.id}`);
  curvesQuery = '';
  offerMetrics();
  showImportance(byId('importance'), board);
  await showMatching();
});
