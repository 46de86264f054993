import { curveCards } from '../curve-cards.js';
import { byId } from '../dom.js';
import { keepLive } from '../live.js';

const { id, metric } = byId('run').dataset;

keepLive(curveCards(byId('curves'), [{ id: Number(id), name: `Run ${id}`, colour: 'series-0' }], metric));
